from lassopath._kernel.data.columns import Columns

class NoRoomForQR(Exception): ...

class Design:
    columns: Columns
    qr_room: int
