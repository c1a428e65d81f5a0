import csv
import io
import json
import os
import shutil

import pytest
from PIL import ExifTags, Image

from stylekit import Collection
from stylekit.albums import Album
from stylekit.core.dates import date_in_path
from stylekit.photos.dates import takeout_date
from stylekit.photos.decoding import decode
from tests.library import tag
from tests.support import json_lines, require

SIDECAR = json.dumps({"photoTakenTime": {"timestamp": "1563105600"}})
XMP = b'<x:xmpmeta><rdf:Description xmp:CreateDate="2003-03-03T10:00:00+02:00"/></x:xmpmeta>'


def dated(form="JPEG", xmp=b"", **tags):
    exif, file = Image.Exif(), io.BytesIO()
    for name, value in tags.items():
        (exif if name == "DateTime" else exif.get_ifd(ExifTags.IFD.Exif))[ExifTags.Base[name]] = (
            value
        )
    Image.new("RGB", (64, 64)).save(file, form, exif=exif.tobytes(), xmp=xmp)
    return decode(file.getvalue()).taken


@pytest.mark.parametrize("form", ["JPEG", "HEIF", "AVIF", "WEBP"])
def test_metadata_is_read_in_order(form):
    said = {
        "DateTimeOriginal": "2011:11:11 10:00:00",
        "DateTimeDigitized": "2002:02:02 10:00:00",
        "xmp": XMP,
        "DateTime": "2004:04:04 10:00:00",
    }
    found = []
    for name in list(said):
        found.append(dated(form, **said))
        del said[name]
    assert found == [
        ("2011-11-11", "original"),
        ("2002-02-02", "digitised"),
        ("2003-03-03", "xmp"),
        ("2004-04-04", "saved"),
    ]


@pytest.mark.parametrize(
    "stamp",
    [
        "2023-06-04T10:00:00Z",
        "2023/06/04 10:00",
        "2023.06.04",
        "2023: 6: 4 1:00",
        "20230604_10",
        b"2023:06:04\0",
    ],
)
def test_usual_spellings(stamp):
    assert dated(DateTimeOriginal=stamp).when == "2023-06-04"


def test_xmp_as_an_element():
    xmp = b"<photoshop:DateCreated>2019-07-14T10:00</photoshop:DateCreated>"
    assert dated(xmp=xmp) == ("2019-07-14", "xmp")


@pytest.mark.parametrize(
    "unset",
    [
        "0000:00:00",
        "    :  :  ",
        "1970:01:03",
        "1980:01:01",
        "2000:01:01",
        "2099:01:05",
        "2023:02:30",
    ],
)
def test_an_unset_clock_gives_way_to_the_next_source(unset):
    assert dated(DateTimeOriginal=f"{unset} 00:00:00") is None
    assert dated(DateTimeOriginal=f"{unset} 00:00:00", xmp=XMP).source == "xmp"


@pytest.mark.parametrize(
    "name",
    [
        "IMG-20230614-WA0012",
        "IMG_20230614_101112",
        "PXL_20230614_101112345.MP",
        "20230614_101112",
        "IMG20230614101112",
        "Screenshot 2023-06-14 at 10.11.12",
        "Screenshot_2023-06-14-10-11-12-345",
        "WhatsApp Image 2023-06-14 at 10.11.12 (1)",
        "signal-2023-06-14-101112",
        "FB_IMG_1686737472000",
        "mmexport1686737472000",
        "photo_3@14-06-2023_10-11-12",
        "2023_06_14 look",
        "Bildschirmfoto 14.06.2023",
        "IMG_1686737472000",
        "20230614",
        "Order 2023-06-14",
    ],
)
def test_a_day_in_a_files_name(name):
    assert date_in_path(f"2019/{name}.jpg") == ("2023-06-14", "name")


@pytest.mark.parametrize(
    ("folder", "when"),
    [
        ("2019/trip 2020", "2020"),
        ("2021/1080x1920", "2021"),
        ("2021/2000px", "2021"),
        ("Spring 2022", "2022"),
        ("SS24", "2024"),
        ("AW23-24", "2023"),
        ("Fall '98/details", "1998"),
        ("FW2019", "2019"),
        ("2020/06/15", "2020-06-15"),
        ("2023-06-14 wedding", "2023-06-14"),
        ("Paris2018", "2018"),
        ("1987", "1987"),
        ("Chanel Spring 1994", "1994"),
        ("1994 SS", "1994"),
        ("FW2019-2020", "2019"),
        ("2021/Levis 1947 501", "2021"),
        ("03 Paris 2019", "2019"),
        ("2011-12", "2011"),
        ("2023/13", "2023"),
        ("media/posts/202306", "2023-06"),
        ("instagram-me-2024-01-31-AbC/media/stories/202306", "2023-06"),
        ("media/archived_posts/201112", "2011-12"),
        ("uploads/2023/06", "2023-06"),
        ("2023-06 Lisbon", "2023-06"),
        ("June 2023", "2023-06"),
    ],
)
def test_a_year_or_season_in_a_folders_name(folder, when):
    assert date_in_path(f"{folder}/a.jpg") == (when, "folder")


@pytest.mark.parametrize(
    "path",
    [
        "1920x1080/a",
        "1080 x 1920/a",
        "2000px/a",
        "1920w/a",
        "IMG_2015/a",
        "IMG_2015",
        "DSC_2019",
        "order 120195/a",
        "1990s/a",
        "class24/a",
        "2098/a",
        "3fa20190412bc",
        "20231399",
        "920230614",
        "1234567890128",
        "06-07-2023",
        "IMG_19700101_000012",
        "a_1080x1920",
        "1543210987654",
        "1686737472000",
        "1543210987654_2",
        "2012061410111213",
        "SKU 20120614",
        "20180714_1402483460086170_5955510655975131493_n",
        "Levis 1947 501/a",
        "Horsebit 1955/a",
        "Levis 2015 501/a",
        "New Balance 2002R/a",
        "AB2018/a",
        "Ref. 2018/a",
        "2015-2020/a",
        "products/202306/a",
        "media/posts/202313/a",
    ],
)
def test_numbers_that_are_no_date(path):
    assert date_in_path(f"{path}.jpg") is None


@pytest.mark.parametrize(
    ("photo", "sidecar"),
    [
        ("a.jpg", "a.jpg.json"),
        ("a.jpg", "a.jpg.supplemental-metadata.json"),
        ("a(1).jpg", "a.jpg.supplemental-metadata(1).json"),
        ("a-edited.jpg", "a.jpg.json"),
        ("a-bearbeitet.jpg", "a.jpg.supplemental-metadata.json"),
        ("a-modifi\u00e9.jpg", "a.jpg.json"),
        ("a-modifie\u0301.jpg", "a.jpg.json"),
        ("a-ha editado.jpg", "a.jpg.json"),
        ("a-編集済み.jpg", "a.jpg.json"),
        ("a-EFFECTS.jpg", "a.jpg.json"),
        ("a-bewerkt(1).jpg", "a.jpg(1).json"),
        ("a(1)-edited.jpg", "a.jpg(1).json"),
        (
            "Screenshot_20241227_105539_Edge.jpg",
            "Screenshot_20241227_105539_Edge.jpg.supplement.json",
        ),
    ],
)
def test_takeout_sidecars(tmp_path, photo, sidecar):
    (tmp_path / sidecar).write_text(SIDECAR)
    assert takeout_date(tmp_path / photo) == ("2019-07-14", "takeout")
    assert takeout_date(tmp_path / "a(2).jpg") is None
    assert takeout_date(tmp_path / "a-red.jpg") is None
    (tmp_path / sidecar).write_text("[]")
    assert takeout_date(tmp_path / photo) is None


def test_dates_reach_exports_tiles_and_the_chart(home, tmp_path, photos, stylekit):
    (folder := tmp_path / "Looks 2016").mkdir()
    names = ["IMG-20230614-WA0012.jpg", "late.jpg", "plain.jpg", "tagged_20230614.jpg"]
    for photo, name in zip(photos, names, strict=False):
        shutil.copyfile(photo, folder / name)
    tag(folder / names[3], DateTime="2022:02:03 10:00:00")
    mine = Collection.from_folder(folder, "mine")
    (folder / "late.jpg.json").write_text(SIDECAR)
    assert mine.index().analysed == 0
    expected = ["2023-06-14", "2019-07-14", "2016", "2022-02-03"]
    assert [line["taken"] for line in json_lines(stylekit("export", "mine")[1])] == expected
    table = csv.DictReader(io.StringIO(stylekit("export", "mine", "--format", "csv")[1]))
    assert [row["taken"] for row in table] == expected
    assert {date.when[:4] for date in Album.of(mine).dates() if date} == {
        "2016",
        "2019",
        "2022",
        "2023",
    }
    said = {str(mine.date_of(tile)) for tile in mine.lookbook().tiles(mine.lookbook().shown)}
    assert {"14 June 2023, from the file's name", "2016, from a folder's name"} < said


def test_months_are_kept_and_the_numbers_of_products_are_no_years(home, tmp_path, photos):
    folders = ["media/posts/202306", "shop/1203", "shop/1947/back", "shop/3310", "years/1998"]
    for photo, folder in zip(photos, folders, strict=False):
        (tmp_path / "all" / folder).mkdir(parents=True)
        shutil.copyfile(photo, tmp_path / "all" / folder / "17940060624158613.jpg")
    mine = Collection.from_folder(tmp_path / "all")
    assert [photo.taken and str(photo.taken) for photo in mine.export()] == [
        "June 2023, from a folder's name",
        *[None] * 3,
        "1998, from a folder's name",
    ]
    assert len(mine.lookbook(mine.select("taken=2023-06")).shown) == 1


@pytest.mark.parametrize("seconds", [9_999_999_999, 2**63 // 10**9 + 1, -1, -2_000_000_000])
def test_any_modification_time_is_scanned_and_a_change_to_it_is_seen(home, folder, seconds):
    photo = min(folder.iterdir())
    os.utime(photo, (0, seconds))
    require(photo.stat().st_mtime == seconds, "this file system cannot hold that time")
    mine = Collection.from_folder(folder)
    assert (len(mine.lookbook().shown), mine.skipped()) == (4, [])
    stages = []
    mine.index(progress=lambda stage, done, total: stages.append(stage))
    assert stages == ["Looking for photos"]
    photo.write_bytes(bytes(photo.stat().st_size))
    os.utime(photo, (0, seconds + 1))
    mine.index()
    assert [path for path, _ in mine.skipped()] == [photo.name]


@pytest.mark.parametrize("stamp", ["2286:11:20 17:46:39", "9999:12:31 23:59:59", "0001:01:01"])
def test_a_far_date_in_metadata_gives_way_to_the_next_source(stamp):
    assert dated(DateTimeOriginal=stamp, xmp=XMP) == ("2003-03-03", "xmp")


def test_far_dates_in_sidecars_and_names_are_no_dates_and_stop_no_scan(home, tmp_path, photos):
    stamps = ['"9999999999"', "1e400", "NaN", "-99999999999", "9" * 5000, "[" * 100_000]
    names = ["2286-11-20", "IMG_99991231", "2099-01-01", "img_1999999999999", "0000-00-00", "x"]
    folder = tmp_path / "9999/12/31"
    folder.mkdir(parents=True)
    for photo, name, stamp in zip(photos, names, stamps, strict=False):
        shutil.copyfile(photo, folder / f"{name}.jpg")
        (folder / f"{name}.jpg.json").write_text(f'{{"photoTakenTime": {{"timestamp": {stamp}}}}}')
    mine = Collection.from_folder(tmp_path / "9999")
    assert [photo.taken for photo in mine.export()] == [None] * len(names)


def test_a_diary_that_is_named_by_day_keeps_every_day():
    days = [f"2012-06-{day:02}" for day in range(1, 31)]  # some pass for short barcodes
    assert [date_in_path(f"{day.replace('-', '')}.jpg").when for day in days] == days
