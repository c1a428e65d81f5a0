import io
import struct
import zlib

import imagecodecs
import numpy as np
import pillow_heif
import pytest
import tifffile
from PIL import ExifTags, Image, ImageCms, ImageDraw, PngImagePlugin

from stylekit.errors import UnreadablePhotoError
from stylekit.photos.decoding import decode
from stylekit.photos.headers import read_header
from stylekit.photos.thumbnails import TILE_SIZE, make_tile
from stylekit.photos.walk import find_photos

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
        ("RGB", "JXL"),
        ("L", "HEIF"),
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
def test_bad_files_give_the_reason(data, reason):
    with pytest.raises(UnreadablePhotoError, match=reason):
        decode(data)


def test_a_huge_file_is_refused_before_it_is_read(tmp_path):
    with (tmp_path / "huge.jpg").open("wb") as file:
        file.truncate(501 * 10**6)
    with pytest.raises(UnreadablePhotoError, match="500 MB"):
        decode(tmp_path / "huge.jpg")


def test_the_date_is_read_and_the_place_never_reaches_a_thumbnail():
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2021:05:03 10:00:00"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (48.0, 51.0, 0.0)
    photo = decode(saved(picture(), "JPEG", exif=exif, comment="at home", xmp=b"<place/>"))
    tile = Image.open(io.BytesIO(make_tile(photo.image, (0.9, 0.9, 1, 1))))
    assert photo.taken == ("2021-05-03", "original")
    assert tile.size == TILE_SIZE
    assert not {"exif", "comment", "xmp"} & set(tile.info)


BT2020_FROM_SRGB = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.088, 0.8956]]


def light_of(image):
    values = np.asarray(image) / 255
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def coded(light, transfer):
    """As BT.2100 and sRGB define their curves, from 0 to 1."""
    if transfer == 16:
        power = (light * 203 / 10_000) ** 0.1593017578125
        return ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375
    if transfer == 18:
        shown = light * 0.203
        scene = shown * (shown @ [0.2627, 0.678, 0.0593])[..., None] ** (-1 / 6)
        bright = 0.17883277 * np.log((12 * scene - 0.28466892).clip(1e-9)) + 0.55991073
        return np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)
    return 1.055 * light ** (1 / 2.4) - 0.055


def in_bt2020(light, transfer, form):
    codes = coded(light @ np.transpose(BT2020_FROM_SRGB), transfer)
    if form == "AVIF":
        ten_bits = (codes * 1023).round().astype(np.uint16)
        return imagecodecs.avif_encode(
            ten_bits, 95, bitspersample=10, primaries=9, transfer=transfer, matrix=9
        )
    if form == "PNG":
        (chunks := PngImagePlugin.PngInfo()).add(b"cICP", bytes([9, transfer, 0, 1]))
        return saved(Image.fromarray((codes * 255).round().astype(np.uint8)), form, pnginfo=chunks)
    heif = pillow_heif.from_bytes("RGB;16", (160, 240), (codes * 65535).astype(np.uint16).tobytes())
    heif.save(
        file := io.BytesIO(),
        quality=95,
        color_primaries=9,
        transfer_characteristics=transfer,
        matrix_coefficients=9,
    )
    return file.getvalue()


@pytest.mark.parametrize("form", ["HEIF", "AVIF", "PNG"])
@pytest.mark.parametrize("transfer", [16, 18, 13], ids=["PQ", "HLG", "wide gamut"])
def test_colours_described_by_nclx(form, transfer):
    assert_reads_as(in_bt2020(light_of(picture()), transfer, form), picture())


def test_a_highlight_keeps_its_hue_and_leaves_the_rest_alone():
    light = light_of(picture())
    light[:40, :40] = 6, 1.5, 0.3
    image = decode(in_bt2020(light, 16, "PNG")).image
    assert distance(image.getpixel((20, 20)), (255, 137, 63)) < 4
    assert distance(image.getpixel((60, 200)), picture().getpixel((60, 200))) < 3


def tiff(samples, **options):
    tifffile.imwrite(
        file := io.BytesIO(), samples, photometric="rgb" if samples.ndim == 3 else None, **options
    )
    return file.getvalue()


@pytest.mark.parametrize("white", [1, 255, 65535])
@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA"])
def test_float_tiffs(mode, white):
    image = picture().convert(mode)
    samples = np.asarray(image, np.float32) * (white / 255)
    assert_reads_as(tiff(samples, compression="lzw", predictor=True), image.convert("RGB"))


def test_an_editors_float_tiff_is_linear_light_with_a_date_and_an_orientation():
    profile = icc_profile(DISPLAY_P3[0], 1)
    p3 = light_of(picture()) @ np.transpose(
        [[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]]
    )
    data = tiff(
        p3[::-1, ::-1].astype(np.float16),
        iccprofile=profile,
        datetime="2022:02:03 10:00:00",
        extratags=[(274, "H", 1, 3)],
    )
    assert_reads_as(data, picture())
    assert decode(data).taken.when == "2022-02-03"


@pytest.mark.parametrize("repacked", [True, False])
def test_jpeg_xl_is_turned_once(repacked):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    stored = saved(picture().transpose(STORED[6]), "JPEG", exif=exif, quality=95)
    data = (
        imagecodecs.jpegxl_encode_jpeg(stored)
        if repacked
        else saved(picture(), "JXL", exif=exif.tobytes())
    )
    assert_reads_as(data, picture())


@pytest.mark.parametrize("size", [(160, 240), (64, 64), (600, 450), (9000, 3)])
@pytest.mark.parametrize("container", [True, False])
def test_the_size_of_a_jpeg_xl_is_known_before_it_is_decoded(size, container):
    data = saved(Image.new("RGB", size), "JXL", effort=1, use_container=container)
    assert read_header(io.BytesIO(data)).size == size


@pytest.mark.parametrize("suffix", ["NRW", "cr3", "3fr", "x3f", "iiq", "rwl", "crw"])
def test_raw_files_say_so(tmp_path, suffix):
    (tmp_path / f"a.{suffix}").write_bytes(saved(picture(), "TIFF"))
    ((name, *_),) = find_photos(tmp_path)
    with pytest.raises(UnreadablePhotoError, match="RAW"):
        decode(tmp_path / name)


def test_reducing_in_tiles_gives_what_reducing_at_once_would():
    noise = np.random.default_rng(0).integers(256, size=(1100, 3001, 3), dtype=np.uint8)
    image = Image.fromarray(noise)
    assert decode(saved(image, "BMP")).image.tobytes() == image.reduce(3).tobytes()


@pytest.mark.parametrize("form", ["HEIF", "AVIF", "JXL", "BMP"])
def test_rows_that_a_decoder_pads(form):
    assert_reads_as(saved(odd := picture().crop((0, 0, 150, 239)), form), odd)
