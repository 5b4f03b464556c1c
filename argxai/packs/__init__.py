"""Read and write pack directories."""
