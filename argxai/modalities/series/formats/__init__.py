"""One reader per ECG file format. Each returns a `RawSignal`, and no error message quotes text from the file."""
