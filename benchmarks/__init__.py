"""Speed, accuracy and verdict measurements. Run them with `make bench`."""

import os

# Where these pin OpenBLAS to an older kernel, NumPy would be timed unfairly.
for _variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    if "PYTEST_VERSION" not in os.environ:
        os.environ.pop(_variable, None)
