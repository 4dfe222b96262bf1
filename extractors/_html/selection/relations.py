"""The features that need no word list: how a block repeats others, and how it stands to the title and the lead."""

import numpy as np

from extractors._html.selection.blocks import ELLIPSIS_ENDING, STOP_ENDING, Blocks, Features
from extractors._html.selection.layout import Role


def repetition_features(blocks: Blocks) -> Features:
    """Teasers repeat one structure, evenly sized and led by a link. Paragraphs follow each other, and vary."""
    layout, size, record = blocks.layout, blocks.size, blocks.record
    peers, peer_size = np.bincount(blocks.peers)[blocks.peers], blocks.peer_size
    peer_mean = peer_size / peers
    copies = np.bincount(blocks.first_copy)[blocks.first_copy]
    headline_link = blocks.last(blocks.is_headline_link)
    follows_link = (headline_link >= layout.first_block[blocks.ancestors[0]]) & (blocks.index - headline_link < 4)
    return {
        "copies": copies,
        "is_later_copy": blocks.first_copy < blocks.index,
        "headline_link_distance": blocks.index - headline_link,
        "peers": peers,
        "peer_mean_size": peer_mean,
        "peer_size_spread": blocks.among_peers(np.abs(size - peer_mean)) / peer_size,
        "peer_share_of_page": peer_size / blocks.held_size[0],
        "peer_linked": blocks.among_peers(blocks.linked_size) / peer_size,
        "peer_copied": blocks.among_peers(copies > 1) / peers,
        "peer_follows_link": blocks.among_peers(follows_link) / peers,
        "peer_follows_peer": blocks.among_peers(blocks.shifted(blocks.peers, -1) == blocks.peers) / peers,
        "peer_cut_off": blocks.among_peers(blocks.ending == ELLIPSIS_ENDING) / peers,
        "peer_sentences": blocks.among_peers(blocks.ending == STOP_ENDING) / peers,
        "records": blocks.series_length[record],
        "record_linked": blocks.held_linked[record] / blocks.held_size[record],
        "series_start_after_title": layout.first_block[layout.parent[record]] - blocks.title,
        "page_prose_in_records": blocks.prose[record > 0].sum() / (blocks.held_prose[0] + 1),
    }


def likeness_features(blocks: Blocks) -> Features:
    """Whether a block belongs with the title and the lead, by its words and by its place in the tree."""
    layout, size, likeness, lead = blocks.layout, blocks.size, blocks.likeness, blocks.lead
    parent, with_lead = blocks.ancestors[0], blocks.shared_with(lead)
    # Of two ancestors of one block, the outer has the lower number.
    depth_with_both = blocks.depth[np.minimum(with_lead, blocks.shared_with(blocks.title))]
    headlines = (blocks.is_in(Role.H1) & (size > 10)).cumsum()
    links_so_far = blocks.linked_size.cumsum()
    return {
        "like_title": likeness.to_title,
        "peers_like_title": blocks.among_peers(likeness.to_title * size) / blocks.peer_size,
        "in_description": likeness.in_description,
        "of_description": likeness.of_description,
        "in_article_body": likeness.in_article_body,
        "parent_in_article_body": layout.total(likeness.in_article_body * size)[parent] / blocks.held_size[parent],
        "page_lead_is_described": likeness.of_description[lead],
        "blocks_after_lead": blocks.index - lead,
        "links_since_lead": links_so_far - links_so_far[lead],
        "is_peer_of_lead": blocks.peers == blocks.peers[lead],
        "levels_from_lead": blocks.depth[layout.owner[lead]] - blocks.depth[with_lead],
        "levels_to_lead": blocks.depth[layout.owner] - blocks.depth[with_lead],
        "prose_share_with_lead": blocks.held_prose[with_lead] / (blocks.held_prose[0] + 1),
        "prose_density_with_lead": blocks.held_prose[with_lead] / blocks.held_size[with_lead],
        "levels_outside_title_and_lead": depth_with_both.max() - depth_with_both,
        "headlines_after_title": headlines - headlines[blocks.title],
    }
