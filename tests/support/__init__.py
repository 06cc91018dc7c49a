"""What several tests share. The benchmarks drive the browser with it too."""
