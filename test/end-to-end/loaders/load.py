"""Loads the exports of each folder named in the arguments, and prints what the loaders gave as JSON."""

import datetime
import json
import logging
import sys
from pathlib import Path

import datasets
import mlcroissant
from cffconvert import Citation
from huggingface_hub import DatasetCard

MAX_EXACT_INTEGER = 2**53 - 1


def plain(value):
    """Converts a loader's value to JSON's types. An integer that JavaScript would round becomes text ending in n."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, bytes):
        return value.decode()
    if value != value:
        return None
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    if isinstance(value, int) and abs(value) > MAX_EXACT_INTEGER:
        return f"{value}n"
    return value


def read_croissant(path):
    dataset = mlcroissant.Dataset(path)
    return {each.id: list(dataset.records(each.id)) for each in dataset.metadata.record_sets}


def read_card(path):
    configs = DatasetCard.load(path).data["configs"]
    names = [config["config_name"] for config in configs]
    return {
        name: {split: list(rows) for split, rows in datasets.load_dataset(str(path.parent), name).items()}
        for name in names
    }


def read_citation(path):
    Citation(path.read_text()).validate()
    return True


def read_credits(folder):
    """Gives what each reader makes of the authors and the citation."""
    metadata = mlcroissant.Dataset(folder / "croissant.json").metadata
    return {
        "apa": Citation((folder / "CITATION.cff").read_text()).as_apalike(),
        "creators": [[type(each).__name__, each.name] for each in metadata.creators],
        "citeAs": metadata.cite_as,
        "card": DatasetCard.load(folder / "README.md").text,
    }


def attempt(read, path):
    try:
        return {"loaded": plain(read(path))}
    except Exception as error:
        while error.__cause__:
            error = error.__cause__
        return {"error": repr(error)[:300]}


READERS = {"croissant.json": read_croissant, "README.md": read_card, "CITATION.cff": read_citation}

logging.disable()
datasets.disable_progress_bars()
results = [
    {name: attempt(read, Path(folder, name)) for name, read in READERS.items() if Path(folder, name).exists()}
    for folder in sys.argv[1:]
]
for folder, result in zip(sys.argv[1:], results):
    if len(result) == len(READERS):
        result["credits"] = attempt(read_credits, Path(folder))
json.dump(results, sys.stdout, default=str)
