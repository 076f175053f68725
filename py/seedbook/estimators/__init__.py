"""What Seedbook knows about scikit-learn objects: their seeds, scorers and descriptions."""
