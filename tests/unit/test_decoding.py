import io
import struct
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms, ImageDraw

from stylekit.errors import UnreadablePhotoError
from stylekit.photos.decoding import decode, read_bytes
from stylekit.photos.thumbnails import TILE_SIZE, make_tile

# How a camera would have stored the upright picture, for each EXIF orientation.
STORED = {
    1: None,
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}
# The primaries as XYZ under D50, and the tone curve's exponent.
DISPLAY_P3 = [(0.5151, 0.2412, -0.001), (0.292, 0.6922, 0.0419), (0.1571, 0.0666, 0.7841)], 2.2
PROPHOTO = [(0.7977, 0.288, 0.0), (0.1352, 0.7119, 0.0), (0.0313, 0.0001, 0.8249)], 1.8


def picture():
    image = Image.new("RGB", (160, 240), "white")
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, 79, 127), "#d02030")
    draw.rectangle((80, 0, 159, 63), "#20a050")
    draw.rectangle((0, 128, 127, 239), "#3050c0")
    return image


def saved(image, form, **options):
    buffer = io.BytesIO()
    image.save(buffer, form, **options)
    return buffer.getvalue()


def distance(first, second):
    return np.abs(np.asarray(first, float) - np.asarray(second, float)).mean()


def assert_reads_as(data, expected):
    photo = decode(data)
    assert (photo.image.mode, photo.size, photo.image.size) == ("RGB", expected.size, expected.size)
    assert distance(photo.image, expected) < 3


def icc_profile(primaries, gamma):
    def xyz(values):
        return b"XYZ \0\0\0\0" + struct.pack(">3i", *(round(v * 65536) for v in values))

    white = xyz((0.9642, 1.0, 0.8249))
    tags = {b"wtpt": white}
    for channel, primary in zip((b"r", b"g", b"b"), primaries, strict=True):
        tags[channel + b"XYZ"] = xyz(primary)
        tags[channel + b"TRC"] = b"curv" + struct.pack(">IIHH", 0, 1, round(gamma * 256), 0)
    table, body = struct.pack(">I", len(tags)), b""
    for name, data in tags.items():
        table += name + struct.pack(">II", 132 + 12 * len(tags) + len(body), len(data))
        body += data
    header = struct.pack(">III", 128 + len(table + body), 0, 0x02100000) + b"mntrRGB XYZ "
    header = (header + bytes(12) + b"acsp").ljust(68, b"\0") + white[8:]
    return header.ljust(128, b"\0") + table + body


@pytest.mark.parametrize("form", ["JPEG", "PNG", "HEIF", "AVIF", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", STORED)
def test_every_orientation_comes_out_upright(form, orientation):
    exif, turn = Image.Exif(), STORED[orientation]
    exif[ExifTags.Base.Orientation] = orientation
    stored = picture() if turn is None else picture().transpose(turn)
    assert_reads_as(saved(stored, form, exif=exif.tobytes()), picture())


@pytest.mark.parametrize(
    ("mode", "form"),
    [
        ("RGB", "BMP"),
        ("P", "GIF"),
        ("P", "PNG"),
        ("CMYK", "JPEG"),
        ("CMYK", "TIFF"),
        ("L", "JPEG"),
        ("LA", "PNG"),
    ],
)
def test_formats_and_modes(mode, form):
    image = picture().convert(mode, palette=Image.Palette.ADAPTIVE)
    assert_reads_as(saved(image, form), image.convert("RGB"))


def test_an_iphone_jpeg_with_a_second_image_reads_as_its_first():
    data = saved(picture(), "MPO", save_all=True, append_images=[Image.new("RGB", (40, 60))])
    assert Image.open(io.BytesIO(data)).format == "MPO"
    assert_reads_as(data, picture())


@pytest.mark.parametrize("form", ["JPEG", "HEIF", "PNG"])
@pytest.mark.parametrize("space", [DISPLAY_P3, PROPHOTO])
def test_wide_gamut_colours_become_srgb(space, form):
    profile = icc_profile(*space)
    wide = ImageCms.profileToProfile(picture(), ImageCms.createProfile("sRGB"), io.BytesIO(profile))
    assert distance(wide, picture()) > 5
    assert_reads_as(saved(wide, form, icc_profile=profile, quality=95), picture())


def test_a_broken_profile_is_ignored():
    assert_reads_as(saved(picture(), "JPEG", icc_profile=b"nonsense"), picture())


def png(width, height, depth, colour_type, rows):
    def chunk(name, data):
        return (
            struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        )

    header = struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, 0)
    data = zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows))
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", data) + chunk(b"IEND", b"")
    )


@pytest.mark.parametrize(("mode", "colour_type"), [("L", 0), ("RGB", 2)])
def test_sixteen_bits(mode, colour_type):
    image = picture().convert(mode)
    rows = (np.asarray(image, np.uint16) * 257).astype(">u2")
    assert_reads_as(png(160, 240, 16, colour_type, rows), image.convert("RGB"))


def test_what_is_transparent_becomes_white_whatever_lies_under_it():
    pixels = np.array(picture().convert("RGBA"))
    pixels[(pixels == 255).all(2)] = 0
    assert_reads_as(saved(Image.fromarray(pixels), "PNG"), picture())


def test_fifty_megapixels_are_decoded_small():
    photo = decode(saved(picture().resize((5800, 8700), Image.Resampling.NEAREST), "JPEG"))
    assert photo.size == (5800, 8700)
    assert 1000 <= photo.image.height < 2000
    assert distance(photo.image.resize((160, 240), Image.Resampling.BOX), picture()) < 3


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b"<html>Not found</html>", "not an image"),
        (saved(picture(), "JPEG")[:-400], "cut off"),
        (saved(picture(), "PNG")[:200], "cut off"),
        (png(20_000, 20_000, 8, 2, []), "250 megapixels"),
        (png(90_000, 90_000, 8, 2, []), "250 megapixels"),
    ],
    ids=["empty", "html", "half a jpeg", "half a png", "400 megapixels", "8 gigapixels"],
)
@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_bad_files_give_the_reason(data, reason):
    with pytest.raises(UnreadablePhotoError, match=reason):
        decode(data)


def test_a_huge_file_is_refused_before_it_is_read(tmp_path):
    with (tmp_path / "huge.jpg").open("wb") as file:
        file.truncate(501 * 10**6)
    with pytest.raises(UnreadablePhotoError, match="500 MB"):
        read_bytes(tmp_path / "huge.jpg")


def test_the_date_is_read_and_the_place_never_reaches_a_thumbnail():
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2021:05:03 10:00:00"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (48.0, 51.0, 0.0)
    photo = decode(saved(picture(), "JPEG", exif=exif, comment="at home", xmp=b"<place/>"))
    tile = Image.open(io.BytesIO(make_tile(photo.image, (0.9, 0.9, 1, 1))))
    assert photo.taken == ("2021-05-03", "original")
    assert tile.size == TILE_SIZE
    assert not {"exif", "comment", "xmp"} & set(tile.info)
