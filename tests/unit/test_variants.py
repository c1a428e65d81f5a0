"""A product with several rows is judged and captioned by one row that meets the conditions."""

TABLE = b"""photo,title,sku,size,price,link
0010.jpg,Piece B,B-1,S,90,https://shop.example/s
0010.jpg,Piece B,B-2,M,91,https://shop.example/m
0010.jpg,Piece B,B-3,XL,95,https://shop.example/xl
0020.jpg,Piece A,A-1,S,40,https://shop.example/a
0020.jpg,Piece A,A-2,M,40,https://shop.example/a
"""


def test_the_caption_and_the_link_are_of_the_row_that_was_asked_for(stylist):
    def found(text="", where=()):
        hits = stylist.search(text, where=where)
        abouts = (hit.tile.about for hit in hits if hit.fit == "full")
        return [(about.price, about.link.rpartition("/")[2]) for about in abouts]

    stylist.attach_table(("stock.csv", TABLE))
    assert found("size XL") == found(where="size=XL") == found("B-3") == [("95", "xl")]
    assert found("over 92") == found("size XL", "price>90") == [("95", "xl")]
    assert found("size M over 50") == found("over 50, not size S")[:1] == [("91", "m")]
    assert found("size XL under 92") == found("size XL", "price<92") == []
