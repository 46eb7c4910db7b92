"""What both networks share: the training loop, metrics, Grad-CAM and the model file."""
