"""Networks, training, evaluation and the image and mask formats they read. Knows no Django."""
