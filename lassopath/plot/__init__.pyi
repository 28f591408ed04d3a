from .paths import coefficients as coefficients
