"""Speed and memory benchmarks, each measured against a peer library in the same run."""
