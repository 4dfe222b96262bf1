"""The features that the model's second pass adds: what the first pass made of each block's surroundings."""

import numpy as np

from extractors._html.selection.blocks import Blocks
from extractors._html.selection.features import Features
from extractors._html.selection.layout import Array


def second_features(blocks: Blocks, chance: Array) -> Features:
    """`chance` is the first pass's estimate that each block is content. Content is size times that chance."""
    layout, size = blocks.layout, blocks.size
    content = chance * size
    held_content, held_size = layout.total(np.array([content, size]))
    page_content = held_content[0] + 1e-6
    purity = held_content / (held_size + 1e-6)
    # The F1 that each element would score if it alone were kept, whole.
    f1 = 2 * held_content / (held_size + page_content)
    best = int(f1.argmax())
    before_best = np.maximum(layout.first_block[best] - blocks.index, 0)
    after_best = np.maximum(blocks.index + 1 - layout.end_block[best], 0)
    is_likely = chance > 0.5
    section = blocks.is_heading.cumsum()
    peer_content = blocks.among_peers(content)
    return {
        "chance": chance,
        "content_share": content / page_content,
        "place_by_content": (content.cumsum() - content) / page_content,
        **{f"chance_at_{step:+}": blocks.shifted(chance, step) for step in (-2, -1, 1, 2)},
        **_container_features(blocks, chance, held_content, held_size),
        "best_container_f1": layout.inherit(np.maximum, f1)[layout.owner] / (f1[best] + 1e-6),
        "worst_container_purity": layout.inherit(np.minimum, np.where(blocks.span > 2, purity, 1))[layout.owner],
        "distance_to_best_container": before_best - after_best,
        **_window_features(blocks, content),
        "blocks_after_likely": blocks.index - blocks.last(is_likely),
        "blocks_before_likely": blocks.next(is_likely) - blocks.index,
        "peer_purity": peer_content / blocks.among_peers(size),
        "peer_content_share": peer_content / page_content,
        "section_purity": (np.bincount(section, content) / (np.bincount(section, size) + 1e-3))[section],
        "heading_chance": chance[blocks.last(blocks.is_heading)],
        "page_content": page_content,
        "page_best_f1": f1[best],
        "page_certainty": (content * chance).sum() / page_content,
    }


def _container_features(blocks: Blocks, chance: Array, held_content: Array, held_size: Array) -> Features:
    """How much of the rest of each container around a block is content."""
    layout = blocks.layout
    share = held_content / (held_content[0] + 1e-6)
    is_trunk = share >= 0.7
    ancestors = dict(zip(("parent", "grandparent", "great_grandparent"), blocks.ancestors, strict=True))
    containers = ancestors | {
        "region": layout.nearest(share >= 0.2)[layout.owner],
        "branch": layout.nearest(is_trunk[layout.parent] & ~is_trunk)[layout.owner],
    }
    content, held_chance = chance * blocks.size, layout.total(chance)
    return {
        **{
            f"{name}_purity": (held_content[element] - content) / (held_size[element] - blocks.size + 1e-3)
            for name, element in containers.items()
        },
        **{
            f"{name}_mean_chance": (held_chance[element] - chance) / (blocks.span[element] - 1 + 1e-3)
            for name, element in ancestors.items()
        },
        **{f"{name}_content_share": share[element] for name, element in containers.items()},
    }


def _window_features(blocks: Blocks, content: Array) -> Features:
    features: Features = {}
    for reach in (3, 12):
        (content_before, size_before), (content_after, size_after) = blocks.around(
            np.array([content, blocks.size]), reach
        )
        features[f"purity_of_{reach}_before"] = content_before / (size_before + 1e-3)
        features[f"purity_of_{reach}_after"] = content_after / (size_after + 1e-3)
    return features
