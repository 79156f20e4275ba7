"""What rebuilds shipped models, and drafts migrations. Run each as `python -m recipes.NAME`."""
