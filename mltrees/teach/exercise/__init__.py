"""Practice tables whose trees can be worked by hand, with question sheets and solutions."""
