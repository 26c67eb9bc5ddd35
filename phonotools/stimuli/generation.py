"""Nonce words from a grammar."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial

import pyarrow as pa

from phonotools.automata.alphabet import Alphabet
from phonotools.automata.automaton import Automaton
from phonotools.automata.sampling import Words
from phonotools.grammars.binding import bind
from phonotools.grammars.file import read_grammar
from phonotools.grammars.grammar import STATUS_SCORES, Grammar, Rules
from phonotools.grammars.scoring import GrammarOption
from phonotools.messages import DataError, UsageError, check_choice, listing, note, shorten
from phonotools.phonology.corpus import check_inventory_size
from phonotools.phonology.features.charts import FeatureOption, FeatureSource, load_features
from phonotools.phonology.features.table import Bundle
from phonotools.phonology.segments import describe_unknown, split_segments
from phonotools.phonology.tiers import parse_vowels
from phonotools.stimuli.drawing import real_words, stimuli
from phonotools.stimuli.selecting import graded, minimal_pairs, pair_slots
from phonotools.stimuli.templates import Classifier, Span, Template, parse_span
from phonotools.streams.columns import Column
from phonotools.streams.reader import Tabular

MAX_VIOLATIONS = 100


def generate(
    grammar: GrammarOption,
    *,
    length: Span | None = None,
    template: str | None = None,
    number: int | None = None,
    seed: int | None = None,
    status: str | Iterable[str] | None = None,
    violations: Span | None = None,
    pairs: bool = False,
    uniform: bool = False,
    exclude: Tabular | None = None,
    form: Column | None = None,
    segments: str | Iterable[str] | None = None,
    features: FeatureOption = None,
    vowels: str | Iterable[str] | None = None,
) -> pa.Table:
    """All the words of a `length` or a `template`, or a sample of `number` different ones.

    A categorical grammar gives its licit words, or those with a `status` or so many `violations`,
    or minimal `pairs`, all equally likely. A weighted one draws in proportion to e^score, unless
    `uniform`. The words of `exclude` are left out. It is a DataError if there are too few.
    """
    shape = Template.of(length, template)
    _check_sampling(number, seed, uniform)
    if form is not None and exclude is None:
        raise UsageError("--form names a column of --exclude; add that, or drop it")
    if vowels is not None and not shape.has_classes:
        raise UsageError("--vowels is for C and V in --template; drop it")
    select = _selection(status, violations, pairs)
    unbound = read_grammar(grammar)
    _check_kind(unbound, select is not None, uniform)
    listed = None if vowels is None else parse_vowels(vowels)
    rules, choices = _fill(unbound, shape, segments, load_features(features), listed)
    real = pa.array([], pa.string())
    if exclude is not None:
        known = set(unbound.inventory or ()).union(*choices)
        if not len(real := shape.fitting(choices, real_words(exclude, form, unbound, known))):
            note("no word of --exclude has the shape and segments asked for")
    alphabet = Alphabet(choices, rules.grammar.tiers)
    slots = shape.table(choices, alphabet.segments)
    if rules.is_categorical:
        automaton = select(rules, alphabet) if select else graded(rules, alphabet, [0])
    else:
        automaton = alphabet.words()  # weights forbid nothing, so they do not change the count
    words = Words(automaton, pair_slots(slots) if pairs else slots)
    total = words.count()
    if not rules.is_categorical and number is not None and not uniform:
        words = Words(automaton.beside(*rules.automata(alphabet)), slots)
    return stimuli(words, total, alphabet.segments, pairs, real, number, seed)


def _check_sampling(number: int | None, seed: int | None, uniform: bool) -> None:
    if number is None and (seed is not None or uniform):
        option = "--uniform" if uniform else "--seed"
        raise UsageError(f"{option} is for a sample, and with no -n all are listed; add -n")
    if number is not None and number < 1:
        raise UsageError(f"-n must be 1 or more, not {number}")
    if seed is not None and seed < 0:
        raise UsageError(f"--seed must be 0 or more, not {seed}")


def _selection(
    status: str | Iterable[str] | None, violations: Span | None, pairs: bool
) -> Callable[[Rules, Alphabet], Automaton] | None:
    if (status is not None) + (violations is not None) + pairs > 1:
        raise UsageError("--status, --violations and --pairs each choose the words; give one")
    if violations is not None:
        counts = parse_span(violations, "--violations", 0, MAX_VIOLATIONS)
        return partial(graded, grades=range(counts[0] + (counts[0] > 0), counts[-1] + 2))
    if status is not None:
        names = _spaced(status).replace(",", " ").split()
        for name in names or [""]:
            check_choice("--status", name, STATUS_SCORES)
        grades = set(map(list(STATUS_SCORES).index, names))
        return partial(graded, grades=grades, or_worse=2 in grades)
    return minimal_pairs if pairs else None


def _spaced(items: str | Iterable[str]) -> str:
    return items if isinstance(items, str) else " ".join(items)


def _check_kind(grammar: Grammar, selected: bool, uniform: bool) -> None:
    if not grammar.has_automaton:
        raise DataError(
            f"a {grammar.kind} grammar is no automaton, so it cannot generate; "
            "generate from another model, and give the words to pt-score"
        )
    if selected and not grammar.is_categorical:
        raise UsageError(
            "--status, --violations and --pairs need statuses, and this grammar has weights; "
            "draw with --uniform, and choose by pt-score's scores"
        )
    if uniform and grammar.is_categorical:
        raise UsageError("--uniform is for weighted grammars, as others always are; drop it")


def _fill(
    grammar: Grammar,
    shape: Template,
    segments: str | Iterable[str] | None,
    features: FeatureSource,
    vowels: Sequence[str] | None,
) -> tuple[Rules, list[set[str]]]:
    """The grammar bound to its segments, and those that may fill each slot."""
    is_learnt = grammar.inventory is not None and bool(grammar.tiers)
    if features and is_learnt and not (shape.has_bundles or (shape.has_classes and not vowels)):
        raise UsageError("--features is for --template and hand-written grammars; drop it")
    chosen = split_segments(_spaced(segments or ()))
    named = shape.named_segments.union(chosen)
    for each in sorted(named.difference(grammar.inventory or ())):
        if re.search(r".,|\(.*\)", each):  # a hand-written grammar would take it for a segment
            raise UsageError(
                f"'{shorten(each)}' is no segment; put spaces between segments, and run once "
                "for each shape in place of optional slots"
            )
    bound = bind(grammar, named.union(vowels or ()), features)
    rules = bound.rules()
    known = rules.segments
    check_inventory_size(len(known))
    if unknown := named.difference(known):
        raise DataError(
            f"the grammar does not know {describe_unknown(unknown, known)}; "
            f"choose from {listing(known)}"
        )
    free = sorted(known if segments is None else set(chosen))
    if not free:
        raise DataError("there are no segments to make words of; list them with --segments")
    if grammar.inventory is None and segments is None:
        note(f"the segments are {listing(free)}; --segments gives others")
    choices = list(map(cache(Classifier(bound, free, features, vowels).members), shape.slots))
    if not all(choices):
        slot = shape.slots[choices.index(set())]
        raise DataError(
            f"none of {listing(free)} fits {slot}; change the template, or give --segments"
        )
    seen = {each for tier in bound.tiers for each in (*tier.members, *tier.vowels)}
    if set(shape.slots) == {Bundle()} and (unseen := [each for each in free if each not in seen]):
        note(f"no tier has {listing(unseen, 8)}, so they fall anywhere; --template places them")
    return rules, choices
