"""ECGs and other time series, as carts' files, WFDB records, tables or NumPy arrays."""

from argxai.protocols import Modality

MODALITY = Modality(
    read_recordings="argxai.modalities.series.reader:read_recordings",
    media_types={
        ".hea": "text/plain",
        ".dat": "application/octet-stream",
        ".mat": "application/octet-stream",
        ".xml": "application/xml",
        ".dcm": "application/dicom",
        ".dicom": "application/dicom",
        ".edf": "application/octet-stream",
        ".bdf": "application/octet-stream",
        ".npy": "application/octet-stream",
        ".csv": "text/csv",
        ".tsv": "text/tab-separated-values",
        ".txt": "text/plain",
    },
    workbench_fields=("rate", "unit"),
    list_input_files="argxai.modalities.series.reader:list_input_files",
    draw_input="argxai.modalities.series.figure:draw_series",
)
