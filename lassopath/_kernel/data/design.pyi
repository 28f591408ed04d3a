from lassopath._kernel.data.columns import Columns

class NoRoomForQR(Exception): ...

class Design:
    columns: Columns
    room: int
    qr_room: int
