"""One module for each kind of data. Each turns named columns into checked values in SI."""
