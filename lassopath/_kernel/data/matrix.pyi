class Matrix:
    n: int
    p: int
