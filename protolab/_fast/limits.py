"""Every size at which the library changes how it works.

A test moves each one to either side of a table, and compares the results. *Work* is
n·C·d, the multiplications in one table of distances.
"""

# These change only the rounding.

BLOCK_CELLS = 2**18  # in a block's table: it fits the cache, yet is worth a thread
LONG_ROW = 16  # features, from which on one row fills the vector registers
PRODUCT_PROTOTYPES = 32  # from which on the nearest is found by a matrix product,
PRODUCT_WORK = 2**18  # given this much work
MARGIN_WORK = 2**17  # from which on k-means skips the rows that can't have moved,
MARGIN_SHARE = 0.6  # unless over this share of them may have
SPARSE_FEATURES = 64  # from which on a sum skips the zeros of a rough method
TREE_FEATURES = 4  # up to which neighbours are found in a k-d tree

# These change where a run starts, and not what it then does.

SAMPLE_ROWS = 2048  # on which a start is sought, at least
LEAP_WORK = 2**21  # roughly, beyond which a start is carried near to rest
