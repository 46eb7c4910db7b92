"""How much a file may hold. Each limit is well above what gauges and loggers write."""

from ml.errors import InputError

MAX_FILE_BYTES = 2_500_000_000
MAX_UNPACKED_BYTES = 10_000_000_000  # of a gzip or zip archive
MAX_PACKING = (
    100  # times. Readings never pack so well; what does is judged by the size that it is heading for
)
MAX_LOADED_BYTES = (
    400_000_000  # unpacked, of a workbook or an old MATLAB file: their libraries load them whole
)
MAX_SHEET_CELLS = 5_500_000  # from A1 to the last filled row and column. Loading takes 80 bytes for each
MAX_ROWS = 20_000_000  # of anything but vibration, which is streamed
MAX_COLUMNS = 2_000
MAX_PAUSE_SAMPLES = 100_000_000  # missing from a vibration log, beyond as many as it holds


def check_size(size: int, limit: int, what: str, advice: str = "Split it into shorter records.") -> None:
    if size > limit:
        raise InputError(f"{what} is over the limit of {limit / 1e9:g} GB. {advice}")
