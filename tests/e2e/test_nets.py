"""Real nets on real photos that they were not trained on."""

import io
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from PIL import Image, ImageOps
from sklearn.datasets import load_sample_images

from stylekit import Collection, StylekitError
from stylekit.core.analysis import ACCEPTED, Part
from stylekit.core.vocabulary import Word, load_vocabulary
from stylekit.evaluation.baselines import embed
from stylekit.pipeline.reading import read_batch
from stylekit.sample import shipped
from stylekit.searching import Query, Results
from stylekit.vision import colour, nets, wearer
from stylekit.vision.analyser import get_analyser, nets_version
from stylekit.vision.card import CARD
from stylekit.vision.encoders import Dino, Siglip
from stylekit.vision.hardware import choose_hardware
from stylekit.vision.reader import OutfitReader, load_reader
from stylekit.vision.text import encode_text
from training.boxes import box_around
from training.ccp import CcpPhoto

MASKED = [CcpPhoto(number) for number in range(5, 160, 10)]


def describe(*images):
    files = [io.BytesIO() for _ in images]
    for image, file in zip(images, files, strict=True):
        image.save(file, "PNG", compress_level=1)
    return list(Collection().describe([file.getvalue() for file in files]))


def cut_out(photo, parts, colour):
    kept = Image.fromarray(np.isin(photo.mask(), parts))
    return Image.composite(photo.image(), Image.new("RGB", kept.size, colour), kept)


@pytest.fixture(scope="module")
def outfits(ccp):
    described = Collection().describe([photo.path for photo in MASKED], afresh=True)
    return [photo.outfit for photo in described]


def test_our_encoders_agree_with_transformers(photos):
    import transformers

    image = Image.open(photos[0]).resize((224, 224))
    pixels, hardware = np.array(image), choose_hardware("cpu-fp32")
    reference = transformers.Dinov2Model.from_pretrained(
        CARD.dino.repo, revision=CARD.dino.revision
    )
    scaled = (
        torch.tensor((pixels / 255 - CARD.dino.mean) / CARD.dino.std).float().permute(2, 0, 1)[None]
    )
    with torch.inference_mode():
        siglip = Siglip(hardware)
        (tokens,) = siglip.run([siglip.embed(pixels)])
        pooled = siglip.pool(tokens, torch.ones(1, 196))[0].numpy()
        states = reference(scaled, output_hidden_states=True).hidden_states[Dino.taps[-1]][0, 1:]
        ours = Dino(hardware)([pixels])[0][:, -Dino.width :]
    assert pooled @ embed("siglip", [image])[0] > 0.9999
    torch.testing.assert_close(ours, torch.layer_norm(states, [Dino.width]), atol=5e-3, rtol=0)


def test_masks_match_the_data_sets(outfits):
    agree = []
    for photo, outfit in zip(MASKED, outfits, strict=True):
        truth = photo.mask()
        found = np.asarray(outfit.analysis.mask(truth.shape[::-1]))
        assert ((found > 0) & (truth > 0)).sum() / ((found > 0) | (truth > 0)).sum() > 0.85
        agree.append((found == truth)[truth > 0].mean())
    assert np.mean(agree) > 0.75


def test_words_match_the_data_sets_tags(outfits):
    articles = {
        "pants": "trousers",
        "jeans": "jeans",
        "skirt": "skirt",
        "shorts": "shorts",
        "dress": "dress",
    }
    right = [
        Word("lower", "article", articles[tag]) in outfit.words
        for photo, outfit in zip(MASKED, outfits, strict=True)
        for tag in photo.tags() & set(articles)
    ]
    assert np.mean(right) > 0.7


@pytest.mark.parametrize(
    ("shade", "name"), [("#d01828", "red"), ("#1d9a3c", "green"), ("#f2d61c", "yellow")]
)
def test_colour_follows_the_pixels_under_the_mask(ccp, shade, name):
    photo = max(MASKED, key=lambda photo: (photo.mask() == Part.LOWER).sum())
    dyed = ImageOps.colorize(
        ImageOps.autocontrast(photo.image().convert("L")), "black", "white", shade, midpoint=40
    )
    dyed = Image.blend(dyed, Image.new("RGB", dyed.size, shade), 0.6)
    (found,) = describe(
        Image.composite(dyed, photo.image(), Image.fromarray(photo.mask() == Part.LOWER))
    )
    assert [w.name for w in found.outfit.words if w[:2] == ("lower", "colour")] == [name]
    swatch = found.outfit.analysis.swatches["lower"][0][0]
    assert np.abs(np.subtract(*(list(bytes.fromhex(c[1:])) for c in (swatch, shade)))).max() < 70


def test_what_is_out_of_frame_gives_no_words(ccp):
    tops = []
    for photo in MASKED[:6]:
        box, image = box_around(photo.mask() > 0), photo.image()
        tops.append(image.crop((0, 0, image.width, (box.top + 0.33 * box.height) * image.height)))
    for found in describe(*tops):
        assert {"outer", "upper"} & set(found.outfit.regions)
        assert found.outfit.top_only
        assert not [word for word in found.outfit.words if word.group == "length"]


def test_cut_outs_and_flat_lays_are_outfits_and_scenery_is_not(ccp):
    clothes = [cut_out(MASKED[0], range(1, 12), "black"), cut_out(MASKED[1], range(3, 9), "white")]
    nothing = [
        *map(Image.fromarray, load_sample_images().images),
        Image.new("RGB", (300, 400)),
        Image.new("RGB", (1, 1)),
    ]
    assert [found.status for found in describe(*clothes, *nothing)] == ["ok"] * 2 + [
        "no_outfit"
    ] * 4


def test_the_larger_of_two_people_is_read(ccp):
    near, far = MASKED[2].image(), MASKED[3].image().reduce(2)
    both = Image.new("RGB", (near.width + far.width, near.height), "grey")
    both.paste(far, (0, 200))
    both.paste(near, (far.width, 0))
    assert describe(both)[0].outfit.analysis.wearer.left > far.width / both.width


def test_a_photos_words_do_not_depend_on_its_company(outfits):
    (alone,) = Collection().describe([MASKED[5].path], afresh=True)
    np.testing.assert_array_equal(
        alone.outfit.analysis.probabilities, outfits[5].analysis.probabilities
    )
    np.testing.assert_array_equal(alone.outfit.theta, outfits[5].theta)


def test_floating_point_batches_as_on_a_gpu_agree_with_single_photos_in_the_default_format(outfits):
    floating, images = (
        OutfitReader(choose_hardware("cpu-fp32")),
        [photo.image() for photo in MASKED[:10]],
    )
    with ThreadPoolExecutor(2) as pool:
        batch, (single,) = pool.map(floating, [images, images[2:3]])
    np.testing.assert_allclose(batch[2].probabilities, single.probabilities, atol=0.02)
    ours = np.array([outfit.analysis.probabilities for outfit in outfits[:10]]) >= ACCEPTED
    theirs = np.array([analysis.probabilities for analysis in batch]) >= ACCEPTED
    assert (ours & theirs).sum() / (ours | theirs).sum() > 0.8


def test_an_absent_device_is_named():
    with pytest.raises(StylekitError, match="no device 'tpu'"):
        load_reader("tpu")


def test_the_vocabulary_covers_the_paper():
    local = [word for word in load_vocabulary().words if word.region != "global"]
    assert len(local) >= 195
    assert len({word.name for word in local if word.group == "article"}) >= 27
    assert {"buttoned", "pullover", "crochet", "sweetheart", "translucent"} <= {
        w.name for w in local
    }


def test_the_shipped_sample_was_made_by_these_nets(outfits):
    lookbook = Collection().lookbook()
    assert shipped.model().nets == nets_version()
    stored = [lookbook.outfit(row) for row in lookbook.rows_of(outfit.digest for outfit in outfits)]
    cosines = [
        a.analysis.look.astype(float) @ b.analysis.look
        for a, b in zip(stored, outfits, strict=True)
    ]
    assert np.mean(cosines) > 0.97


def test_our_overlap_of_boxes_is_torchvisions():
    from torchvision.ops import box_iou

    corners = torch.rand(50, 2, 2, generator=torch.Generator().manual_seed(0))
    boxes = corners.sort(1).values.flatten(1)
    torch.testing.assert_close(wearer._box_iou(boxes), box_iou(boxes, boxes), atol=1e-4, rtol=0)


@pytest.mark.parametrize("seed", range(3))
def test_swatches_part_two_colours_and_join_the_shades_of_one(seed):
    random = np.random.default_rng(seed)

    def cloth(rgb, count):
        return (np.array(rgb) * random.uniform(0.85, 1, (count, 1))).astype(np.uint8)

    red, white = cloth((200, 30, 40), 420), cloth((250, 250, 250), 180)
    assert len(colour.cluster_colours(red)) == 1
    (first, most), (second, _) = colour.swatches(colour.cluster_colours(np.vstack([red, white])))
    assert (most, first[:2], second[:2]) == (0.7, "#b", "#e")


def test_a_card_that_is_listed_but_does_not_work_gives_way_to_the_cpu(photos, monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 100)
    monkeypatch.setattr(nets, "_gpus", {})
    (fallen,), (usual,) = (read_batch(photos[:1], device) for device in ("cuda:99", "cpu"))
    assert (fallen.analysis.probabilities == usual.analysis.probabilities).all()
    assert get_analyser().notice.endswith("so photos are read on the CPU.")


def test_an_hdr_photo_has_the_colours_of_its_original(cases):
    hdr, original = read_batch([cases / "hdr.heic", cases / "reposts/original.jpg"])
    words = load_vocabulary().words
    for word in (Word("upper", "colour", "white"), Word("lower", "colour", "orange")):
        assert min(r.analysis.probabilities[words.index(word)] for r in (hdr, original)) > 0.5


def test_skipping_the_backdrop_leaves_the_outfits_tokens_much_as_they_were(ccp):
    siglip, photo = load_reader("cpu").siglip, MASKED[0]
    size, grey = (144, 368), (CARD.backdrop_grey,) * 3
    pixels = np.array(cut_out(photo, list(Part)[1:], grey).resize(size))
    kept = torch.tensor((pixels != grey).reshape(23, 16, 9, -1).any((1, 3)).ravel())
    with torch.inference_mode():
        whole = siglip.run([siglip.embed(pixels)])[0][kept]
        (alone,) = siglip.run([siglip.embed(pixels)[kept]])
        (ours,) = siglip([pixels], [kept])
    error, error_alone = ((tokens[: len(whole)] - whole).norm() for tokens in (ours, alone))
    assert len(ours) < 0.7 * len(kept)
    assert error < 0.8 * error_alone


def test_a_sharp_and_busy_scene_behind_the_wearer_is_not_read_as_clothes(ccp):
    pagoda, photos = Image.fromarray(load_sample_images().images[0]), MASKED[:3]
    masks = [Image.fromarray(photo.mask() > 0) for photo in photos]
    pasted = [
        Image.composite(photo.image(), pagoda.resize(mask.size), mask)
        for photo, mask in zip(photos, masks, strict=True)
    ]
    for described, mask in zip(describe(*pasted), masks, strict=True):
        found, truth = np.asarray(described.outfit.analysis.mask(mask.size)) > 0, np.asarray(mask)
        assert (found & ~truth).sum() < 0.1 * truth.sum()


def test_a_pieces_nearest_are_of_its_own_article(outfits):
    def has_legs(photo):
        return bool(photo.tags() & {"pants", "jeans"})

    lookbook, pairs = Collection().lookbook(), []
    for photo, outfit in zip(MASKED, outfits, strict=True):
        if "lower" in outfit.analysis.pieces:
            hits = Results(lookbook, Query(outfit=outfit, piece="lower"))[:20]
            found = (CcpPhoto(int(Path(hit.path).stem)) for hit in hits)
            pairs += [(has_legs(photo), has_legs(other)) for other in found if other.has_tags]
    asked, found = np.array(pairs).T
    assert found[asked].mean() > 0.8
    assert found[~asked].mean() < 0.2


def test_our_text_tower_gives_the_vectors_of_transformers():
    texts, folder = ["A camel coat, 40 €", "ao dai " * 60], CARD.siglip.folder()
    ids = transformers.AutoTokenizer.from_pretrained(folder)(
        [text.lower() for text in texts], padding="max_length", max_length=64, truncation=True
    )["input_ids"]
    theirs = transformers.SiglipTextModel.from_pretrained(folder)(torch.tensor(ids)).pooler_output
    theirs = torch.nn.functional.normalize(theirs.detach())
    np.testing.assert_allclose(encode_text(texts), theirs, atol=1e-5)
