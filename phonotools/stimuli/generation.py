"""Nonce words from a grammar."""

from collections.abc import Callable, Iterable
from functools import partial

import pyarrow as pa

from phonotools.automata.alphabet import Alphabet
from phonotools.automata.automaton import Automaton
from phonotools.automata.sampling import Words
from phonotools.grammars.file import read_grammar
from phonotools.grammars.grammar import STATUS_SCORES, Grammar, Rules
from phonotools.grammars.scoring import GrammarOption
from phonotools.messages import (
    DataError,
    UsageError,
    check_at_least,
    check_choice,
    comma_list,
    note,
    warn,
)
from phonotools.phonology.features.charts import FeatureOption, load_features
from phonotools.phonology.segments import distinct_segments
from phonotools.phonology.tiers import parse_vowels
from phonotools.phonology.words import as_words
from phonotools.stimuli.drawing import real_words, stimuli
from phonotools.stimuli.filling import fill
from phonotools.stimuli.selecting import graded, minimal_pairs, pair_slots
from phonotools.stimuli.templates import Span, Template, parse_span
from phonotools.streams.columns import Column
from phonotools.streams.reader import Tabular

MAX_VIOLATIONS = 100


def generate(
    grammar: GrammarOption,
    *,
    length: Span | None = None,
    template: str | None = None,
    syllables: Span | None = None,
    like: Tabular | None = None,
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
    """All the words of a `length` or a `template`, or a sample of `number` different ones; or a
    pseudoword `like` each word of a table. With `syllables`, the template is one of so many.

    A categorical grammar gives its licit words, or those with a `status` or so many `violations`,
    or minimal `pairs`, all equally likely. A weighted one draws in proportion to e^score, unless
    `uniform`. The words of `exclude`, which may be a list of tables or Paths, are left out. It is
    a DataError if there are too few.
    """
    if sum(each is not None for each in (length, template, like)) != 1:
        raise UsageError("give either --length N, --template 'C V C V' or --like FILE")
    if syllables is not None and template is None:
        raise UsageError("--syllables repeats a --template, such as '(C) V (C)'; add one")
    if form is not None and exclude is None and like is None:
        raise UsageError("--form names a column of --like or --exclude; add that, or drop it")
    check_at_least("--seed", seed, 0)
    select = _selection(status, violations, pairs)
    chosen = None if segments is None else distinct_segments(segments)
    listed = None if vowels is None else parse_vowels(vowels)
    source = load_features(features)
    if like is not None:
        if select or uniform or number is not None:
            raise UsageError(
                "--like gives each word one match, with its score; "
                "drop -n, --uniform, --status, --violations and --pairs"
            )
        from phonotools.stimuli.pseudowords import pseudowords  # which alone needs syllables

        targets = as_words(like, form)
        return pseudowords(
            read_grammar(grammar), targets, exclude, chosen, source, listed, seed or 0
        )
    _check_sampling(number, seed, uniform)
    shape = None if length is None else Template.of_length(length)
    unbound = read_grammar(grammar)
    _check_kind(unbound, select is not None, uniform)
    known = {*(unbound.inventory or ()), *(chosen or ())}
    shape = shape or Template.parse(template or "", known, listed is not None)
    shape = shape if syllables is None else shape.repeated(syllables)
    rules, members, lost_tones = fill(unbound, shape, chosen, source, listed)
    places = shape.places(members)
    real = pa.array([], pa.string())
    if exclude is not None:
        real = places.fitting(real_words(exclude, form, unbound, known.union(*members)))
        if not len(real):
            note("no word of --exclude has the shape and segments asked for")
    alphabet = Alphabet(places.choices, rules.grammar.tiers)
    slots, automaton = places.table(alphabet.segments), alphabet.words()
    if template is not None and shape.skips:  # then a word's slots are not known from its places
        automaton = automaton.beside(shape.acceptor(members, alphabet.segments))
    if rules.is_categorical:  # weights forbid nothing, so they do not change the count
        automaton = (select or partial(graded, grades=[0]))(rules, alphabet, automaton)
    words = Words(automaton, pair_slots(slots) if pairs else slots)
    total = words.count()
    if lost_tones:
        remedy = f"give each syllable the slot {{{' '.join(lost_tones)}}}"
        if not total:
            raise DataError(f"the grammar has no such word without a tone; {remedy}")
        warn(f"the words will have no tones; {remedy}")
    if not rules.is_categorical and number is not None and not uniform:
        words = Words(automaton.beside(*rules.automata(alphabet)), slots)
    return stimuli(words, total, alphabet.segments, pairs, real, number, seed)


def _check_sampling(number: int | None, seed: int | None, uniform: bool) -> None:
    if number is None and (seed is not None or uniform):
        option = "--uniform" if uniform else "--seed"
        raise UsageError(f"{option} is for a sample, and with no -n all are listed; add -n")
    check_at_least("-n", number, 1)


def _selection(
    status: str | Iterable[str] | None, violations: Span | None, pairs: bool
) -> Callable[[Rules, Alphabet, Automaton], Automaton] | None:
    if (status is not None) + (violations is not None) + pairs > 1:
        raise UsageError("--status, --violations and --pairs each choose the words; give one")
    if violations is not None:
        counts = parse_span(violations, "--violations", 0, MAX_VIOLATIONS)
        return partial(graded, grades=range(counts[0] + (counts[0] > 0), counts[-1] + 2))
    if status is not None:
        names = comma_list(status)
        for name in names or [""]:
            check_choice("--status", name, STATUS_SCORES)
        grades = set(map(list(STATUS_SCORES).index, names))
        return partial(graded, grades=grades, or_worse=2 in grades)
    return minimal_pairs if pairs else None


def _check_kind(grammar: Grammar, selected: bool, uniform: bool) -> None:
    if not grammar.has_automaton:
        raise DataError(
            f"a {grammar.kind} grammar is no automaton, so it cannot generate; "
            "use --like, or generate from another model and give the words to pt-score"
        )
    if selected and not grammar.is_categorical:
        raise UsageError(
            "--status, --violations and --pairs need statuses, and this grammar has weights; "
            "draw with --uniform, and choose by pt-score's scores"
        )
    if uniform and grammar.is_categorical:
        raise UsageError("--uniform is for weighted grammars, as others always are; drop it")
