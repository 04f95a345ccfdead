"""What every method shares: the rows, the one loop, and the estimator over them."""
