from lassopath._kernel.data.columns import Columns

class Design:
    columns: Columns
