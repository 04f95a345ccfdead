"""Quicker ways to plain answers: distances, the nearest, weighted sums, a softmin.

Nothing here changes what a method computes, so its reader need never open this folder.
"""
