"""Using a trained model. Nothing here imports training code."""
