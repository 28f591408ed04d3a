"""Whether given coefficients solve the Lasso, whichever solver found them."""
