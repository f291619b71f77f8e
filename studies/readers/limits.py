"""The most that one file may hold. docs/files.md states the same figures."""

MAX_UPLOAD_BYTES = 1024**3  # 11,000 markers by 5,000 samples, at full double precision
MAX_UNPACKED_BYTES = 1024**3  # a workbook is a zip archive
MAX_EXPANSION = 200  # real workbooks unpack to about ten times their size
MAX_ROWS = 2_000_000
MAX_COLUMNS = 60_000
MAX_CELLS = 60_000_000
MAX_NAME_LENGTH = 200  # column names, ids and other labels
MAX_UNIT_LENGTH = 50
MAX_TEXT_LENGTH = 2_000  # a clinical value
MAX_LISTED_PROBLEMS = 100
