"""The closed classes of English: the words that the grammar reads itself, and those that it refuses."""

import re

from logic_engine.words.numbers import NUMBER_WORDS
from logic_grammar.syntax import Operator


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The determiner and the noun that each one is short for.
QUANTIFIER_WORDS = {
    prefix + suffix: (determiner, noun)
    for prefix, determiner in (("every", "every"), ("some", "some"), ("any", "any"), ("no", "no"))
    for suffix, noun in (("one", "person"), ("body", "person"), ("thing", "thing"))
}
# Nouns that stand for anything that the text is about.
GENERAL_NOUNS = _words("person thing individual entity one")
PERSON_NOUNS = _words(
    "person man woman child boy girl adult friend parent father mother brother sister "
    "guest neighbour thief spy suspect nurse witness kid baby lady son uncle aunt cousin wife husband king queen "
    "boss chef cook host maid judge pilot coach clerk guard pupil employee"
)
PRONOUNS = {
    "he": "he", "him": "he", "she": "he", "her": "he", "it": "it", "they": "they", "them": "they",
    **dict.fromkeys(("himself", "herself", "itself", "themselves", "themself"), "self"),
}  # fmt: skip
POSSESSIVES = {"his": "he", "her": "he", "its": "it", "their": "they"}
PREPOSITIONS = _words(
    "of in on at to from with for by about into onto near inside outside within under over above below behind "
    "beside before after during through across along around against among beneath toward towards"
)
PARTICLES = _words("up down out off away back in on over home")
FUNCTION_WORDS = PREPOSITIONS.union(
    QUANTIFIER_WORDS,
    PRONOUNS,
    POSSESSIVES,
    NUMBER_WORDS,
    _words(
        "a an the every each all some any no none not never always also only both either neither nor and or but if "
        "then else otherwise unless iff whenever when provided implies imply vice versa is are am was were be been "
        "being do does did has have had will can there who whom which that what those whoever whatever than as "
        "more less fewer least exactly very i me my between"
    ),
)

# Each reason ends with what to write instead.
_REFUSED = {
    "does not say exactly how many; write `all`, `some` or `no`": "most many few several much majority minority "
    "enough various hundreds thousands dozens",
    "is not read as a part of a number; write the amount in digits": "half dozen hundred thousand million billion",
    "is not exact; state what is so, or give a bound such as `at least 10`": "almost nearly roughly approximately",
    "allows exceptions that the sentence does not state; state them with `unless`": "usually often sometimes "
    "generally typically normally mostly rarely seldom occasionally frequently commonly mainly largely hardly barely "
    "scarcely tend tends",
    "speaks of what is possible or required, not of what is so; state it as a fact, as in `Guests wear a badge`, "
    "`Guests can swim` or `Books are returnable`": "may might must should could would shall ought",
    "leaves open whether it is so; state it plainly, or leave the sentence out": "probably possibly maybe perhaps "
    "necessarily presumably supposedly allegedly apparently seem seems seemed",
    "depends on time, which a formula does not have; leave it out if all is said of one time": "now today yesterday "
    "tomorrow tonight already still yet soon ago formerly previously currently until till since while again anymore "
    "ever once become becomes became",
    "gives a cause or an argument, which a formula does not have; write two sentences, or `if … then`": "because "
    "therefore thus hence so although though despite",
    "asks for something that is not yes, no, an amount or a list of things; ask as in `Is Ann late?`, "
    "`How old is Ann?` or `Who is late?`": "how why",
    "does not say who is meant; use a name, or a noun such as `every guest`": "you your we us our",
    "depends on what else is being spoken of; name what is meant": "this these here such other others another same "
    "former latter else respectively",
    "is read only as in `everyone except Ann`": "except excluding",
    "is not covered by the built-in grammar; say it in short sentences without that word": "besides without instead "
    "rather together whose where too twice per versus etc whether including",
}
REFUSALS = {word: reason for reason, words in _REFUSED.items() for word in words.split()}
RESERVED = FUNCTION_WORDS.union(REFUSALS)
# Reserved words that are also common names.
NAME_LIKE = _words("Will May A")

# Reserved words that are plain adjectives when they end a clause: "the light is on".
ADJECTIVES_TOO = _words("on in near inside outside over still various former")
# Verbs that may take a whole clause, which need not be true.
REPORTING = _words("believe think say claim hope doubt suspect pretend know guess assume suppose deny wish fear dream")
BEFORE_INFINITIVE = _words("want need like love hate try have hope use wish plan learn refuse fail agree decide intend")
# "A fake gun" is no gun.
NOT_INTERSECTIVE = _words(
    "fake alleged supposed counterfeit fictional fictitious potential possible future past would-be so-called "
    "apparent pretend mock toy favorite favourite main next last previous remaining different certain "
    "numerous multiple countless following preceding prospective putative ostensible probable likely imaginary "
    "mythical artificial false phony bogus virtual honorary deputy acting onetime self-styled"
)
# What a kind can be, but none of its members.
OF_KINDS = _words(
    "common uncommon rare extinct endangered widespread scarce abundant plentiful numerous diverse popular"
)
# Said of a plural, these more likely report a state of affairs than a rule: "guests are in the hall".
WHEREABOUTS = _words("in on at near inside outside behind under present absent available")
# And these state one: "guests can use the pool".
RULING = _words("can allowed permitted forbidden required entitled")
# Verbs by which a speaker asserts a clause, in the present and the past.
SAYING = frozenset(
    form
    for forms in _words(
        "says/said tells/told replies/replied testifies/testified expresses/expressed writes/wrote swears/swore"
    )
    for form in forms.split("/")
).union(
    form
    for verb in _words(
        "claim state declare answer add remark comment note mention assert announce insist report observe exclaim "
        "respond whisper shout maintain explain affirm proclaim"
    )
    for form in (f"{verb}s", f"{verb.removesuffix('e')}ed")
)
# With "of", these say how many.
QUANTITIES = _words("lot number couple plenty bunch handful percent quarter rest pair group kind sort type")
# "Ann and Bob are married" is not said of each alone.
RECIPROCAL = _words(
    "different distinct equal similar alike identical married related adjacent parallel friend sibling cousin twin "
    "neighbor neighbour enemy partner colleague classmate couple pair team meet marry agree disagree differ match share"
)
# Nor is what these say, with or without an object.
COLLECTIVE = _words("share surround encircle outnumber gather assemble collide split divide form combine")
# Of each pair, whatever is spoken of is one and not the other.
OPPOSITES = dict(
    pair.split("/")
    for pair in _words(
        "dead/alive open/closed guilty/innocent present/absent asleep/awake odd/even male/female wet/dry "
        "passes/fails passed/failed wins/loses won/lost true/false allowed/forbidden married/single"
    )
)
# With a bare number, these may give a capacity: a room that "holds two" may have one in it.
HOLDING = _words("hold seat sleep fit carry take accommodate house store allow admit permit cover serve support")
# And these give an exact amount: one who "pays $10" does not pay $5.
EXACT = _words("cost weigh pay charge owe earn score measure")
# "Needs a licence" does not say that there is one.
INTENSIONAL = _words("need want seek lack require owe desire expect deserve wish look search imagine resemble")
# Words that are nouns too, but far more often verbs.
MAINLY_VERBS = _words(
    "like love hate need want use own play help drink eat run walk swim work sleep talk make take give keep hold win "
    "lose see visit chase go come stay leave read wear buy pay pass fail meet know live jump sing dance bark bite"
)
_DAYS_AND_SEASONS = _words(
    "night nighttime daytime morning evening noon midnight summer winter autumn monday tuesday wednesday thursday "
    "friday saturday sunday"
)
# After "every", these say when something is done.
TIMES = _DAYS_AND_SEASONS | _words("time hour day afternoon weekday weekend week month year spring")
# What a bare "it" is said to do or be.
WEATHER = _DAYS_AND_SEASONS | _words(
    "rain snow hail drizzle thunder freeze sunny cloudy rainy snowy windy foggy stormy overcast"
)
# These may be said of the weather or of a thing.
WEATHER_OR_NOT = _words("cold hot warm cool dark light wet dry late early")
UNITS = _words(
    "year month week day hour minute second dollar cent euro pound penny percent kilogram kilo kg gram g ton ounce "
    "meter metre m centimeter centimetre cm kilometer kilometre km mile foot inch yard liter litre gallon degree"
)

COMPARISONS: dict[tuple[str, ...], Operator] = {
    ("at", "least"): ">=", ("at", "most"): "<=", ("exactly",): "=", ("equal", "to"): "=",
    ("more", "than"): ">", ("greater", "than"): ">", ("over",): ">", ("above",): ">",
    ("less", "than"): "<", ("fewer", "than"): "<", ("under",): "<", ("below",): "<",
    ("no", "more", "than"): "<=", ("no", "greater", "than"): "<=", ("no", "less", "than"): ">=",
    ("no", "fewer", "than"): ">=", ("greater", "than", "or", "equal", "to"): ">=",
    ("less", "than", "or", "equal", "to"): "<=",
}  # fmt: skip


def says_only(sentence: str) -> bool:
    """Whether the sentence gives a necessary condition, with an "only" that is not in "and only if" or "not only"."""
    return bool(re.search(r"(?<!\band )(?<!\bnot )\bonly\b", sentence, re.IGNORECASE))


class DeclinedError(Exception):
    """A sentence is left untranslated. The argument says why, as a sentence."""
