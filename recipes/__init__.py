"""What rebuilds the shipped models from private data. Run each as `python -m recipes.NAME`."""
