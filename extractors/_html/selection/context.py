"""The features that the model's second pass adds: what the first pass made of each block's surroundings."""

import numpy as np

from extractors._html.selection.blocks import Blocks, Features, weighted_mean
from extractors._html.selection.layout import Array


def second_features(blocks: Blocks, chance: Array) -> Features:
    """`chance` is the first pass's estimate that each block is content. Content is size times that chance."""
    layout, size = blocks.layout, blocks.size
    content = chance * size
    held_content, held_size = layout.total(content), blocks.held_size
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
        **{f"chance_at_{step:+}": blocks.shifted(chance, step) for step in (-2, -1, 1)},
        **_container_features(blocks, chance, held_content),
        "best_container_f1": layout.inherit(np.maximum, f1)[layout.owner] / (f1[best] + 1e-6),
        "worst_container_purity": layout.inherit(np.minimum, np.where(blocks.span > 2, purity, 1))[layout.owner],
        "distance_to_best_container": before_best - after_best,
        **_window_features(blocks, content),
        "blocks_after_likely": blocks.index - blocks.last(is_likely),
        "blocks_before_likely": blocks.next(is_likely) - blocks.index,
        "peer_purity": peer_content / blocks.peer_size,
        "peer_content_share": peer_content / page_content,
        "section_purity": (np.bincount(section, content) / (np.bincount(section, size) + 1e-3))[section],
        "heading_chance": chance[blocks.heading],
        **_core_features(blocks, chance, f1, purity),
        "page_content": page_content,
        "page_certainty": (content * chance).sum() / page_content,
    }


def _container_features(blocks: Blocks, chance: Array, held_content: Array) -> Features:
    """How much of the rest of each container around a block is content."""
    layout, held_chance = blocks.layout, blocks.layout.total(chance)
    share = held_content / (held_content[0] + 1e-6)
    is_trunk = share >= 0.7
    parent, grandparent, _ = blocks.ancestors
    region = layout.nearest(share >= 0.2)[layout.owner]
    branch = layout.nearest(is_trunk[layout.parent] & ~is_trunk)[layout.owner]

    def purity(container: Array) -> Array:
        rest = blocks.held_size[container] - blocks.size
        return np.asarray((held_content[container] - chance * blocks.size) / (rest + 1e-3))

    def mean_chance(container: Array) -> Array:
        return np.asarray((held_chance[container] - chance) / (blocks.span[container] - 1 + 1e-3))

    return {
        "parent_purity": purity(parent),
        "region_purity": purity(region),
        "branch_purity": purity(branch),
        "parent_mean_chance": mean_chance(parent),
        "grandparent_mean_chance": mean_chance(grandparent),
        "region_content_share": share[region],
    }


def _window_features(blocks: Blocks, content: Array) -> Features:
    amounts = np.array([content, blocks.size])
    near_before, near_after = blocks.around(amounts, 3)
    _, far_after = blocks.around(amounts, 12)
    windows = {"3_before": near_before, "3_after": near_after, "12_after": far_after}
    return {f"purity_of_{name}": held / (size + 1e-3) for name, (held, size) in windows.items()}


def _core_features(blocks: Blocks, chance: Array, f1: Array, purity: Array) -> Features:
    """How a block stands to the core: the surest text of the container that directly holds the most sure text."""
    layout, size, parent = blocks.layout, blocks.size, blocks.ancestors[0]
    top = chance.max()
    sure = (chance / top) ** 3
    core_parent = np.bincount(parent, sure * size).argmax()
    core = int(np.argmax(sure * np.sqrt(size) * (parent == core_parent)))
    with_core = blocks.shared_with(core)
    on_topic = blocks.likeness.to_blocks(sure * (parent == core_parent))
    page_on_topic = weighted_mean(on_topic, sure * size)
    grandparent = blocks.ancestors[1]
    grandparent_on_topic = layout.total(on_topic * size)[grandparent] / blocks.held_size[grandparent]
    return {
        "chance_beside_top": chance / top,
        "chance_beside_core": chance - chance[core],
        "f1_with_core": f1[with_core] / f1.max(),
        "purity_with_core": purity[with_core],
        "levels_from_core": blocks.depth[core_parent] - blocks.depth[with_core],
        "is_peer_of_core": blocks.peers == blocks.peers[core],
        "on_topic": on_topic / (page_on_topic + 0.01),
        "grandparent_on_topic": grandparent_on_topic / (page_on_topic + 0.01),
        "page_core_share": (sure * size)[parent == core_parent].sum() / (sure * size).sum(),
        "page_core_chance": chance[core],
    }
