"""CDS Hooks 2.0: a `patient-view` service for each findings pack. It reads prefetched data and makes no requests."""
