"""The words with which people tie an argument together. None of them is about any subject."""

import re


def _any(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_SOURCE = r"(?:premise|rule|fact|clue|constraint|condition|step|line|sentence|assumption|supposition|hypothesi)e?s?"
_NUMBER = r"[#(]?[a-z]?\d+\)?"
_ORDINAL = r"(?:first|second|third|fourth|fifth|sixth|seventh|last|previous|next|other|same|given|above|remaining|two)"
_METHOD = (
    r"(?:modus (?:ponens|tollens)|contraposition|(?:the )?contrapositive|transitivity|(?:process of )?elimination)"
)
_ONE_REFERENCE = _any(
    rf"(?:the )?(?:{_SOURCE}|statements?) {_NUMBER}(?:(?:, ?| and |, and |[-–]| & ){_NUMBER})*",
    rf"(?:the|this|that|these|those|our|a|another|one) (?:{_ORDINAL} )*(?:{_SOURCE}|information|context|problem|text)",
    rf"the {_ORDINAL} statement|one of the {_SOURCE}",
    r"\(\d+\)",
    # What a label or a quoted premise has been replaced with.
    rf"(?:(?:the )?{_SOURCE} )?§",
    r"(?:the )?above",
    _METHOD,
)
REFERENCE = rf"{_ONE_REFERENCE}(?:(?:,| and|, and| with| to) {_ONE_REFERENCE})*"
BY = r"(?:by|from|using|per|according to|applying|via|given|combining|combined with|together with|based on|with)"
_TELLS = r"(?:says?|states?|tells? us|gives?(?: us)?|means?|impl(?:y|ies)|shows?|yields?|forces?|requires?|confirms?)"
_PLAINLY = r"(?: (?:directly|explicitly|outright|plainly|simply|just))?"
_THAT = rf"{_PLAINLY}(?: that\b)?"
_CONCLUDE = r"(?:conclude|infer|deduce|derive|see|find|get|obtain|have|know|say|learn|establish)"
_FOUND = r"(?:concluded|inferred|deduced|derived|seen|saw|found|shown|showed|established|determined|proved|got)"

INFERRING = _any(
    "therefore", "thus", "hence", "consequently", r"so(?! (?:far|long|is|are|does|do)\b)", "∴", "as a result",
    rf"it follows{_THAT}", rf"(?:this|that|which|it)(?: in turn| then)? {_TELLS}{_THAT}", rf"meaning{_THAT}",
    rf"implying{_THAT}", rf"giving(?: us)?{_THAT}", r"(?:this|that|which) (?:leaves|makes)",
    "making", "leaving", "in conclusion",
)  # fmt: skip
_SUMMING = r"(?:in )?(?:either|each|every|both|all|any) (?:of (?:these|the) )?(?:cases?|way)"
OPENER = _compiled(
    _any(
        rf"(?P<inferring>{INFERRING}|then|in (?:this|that) case)",
        rf"(?P<summing>{_SUMMING})",
        rf"{BY} (?:{REFERENCE}|(?:this|that|these|them|here|it)(?=,| we))",
        rf"(?:{REFERENCE}|this|that)(?: then| also| now)?{_PLAINLY} {_TELLS}{_THAT}",
        r"(?:applying|using|combining) (?:it|this|that|them)(?: \w+)? (?:to|on|for|with) [\w ]+(?=,)",
        r"(?:all|what)(?: that)? we (?:know|are told)(?: about [\w ]+?)? is that",
        r"the (?:only )?(?:facts?|rules?|mention) (?:about|for|on|of) [\w ]+? (?:is|are)(?: the fact)? that",
        r"more (?:to the point|importantly)|besides|meanwhile|on the other hand(?=,)",
        rf"{REFERENCE}(?: (?:therefore |now |then )?(?:applies|fires))?(?= ?[:,–—]|$)",
        rf"(?:{BY} )?the {_SOURCE} that",
        r"(?:the )?(?:known |given |relevant )?facts? (?:about|for|on) [\w ]+(?=:)",
        r"and|but|yet|however|also|now|moreover|furthermore|additionally|in addition|in particular|in fact|of course",
        r"indeed|clearly|obviously|similarly|likewise|again|in turn|actually|in other words|i\.e\.|that is(?=,)",
        r"(?:first|second|third|next|last|final)(?:ly)?(?=,)|finally|(?:okay|ok|well|yes|alright|hmm|wait)(?=,)",
        rf"(?:we|I)(?: can| may| must| also| now| already| then| thus| therefore)* {_CONCLUDE}{_THAT}",
        rf"(?:we|I)(?: have|'ve)?(?: just| already| now)? {_FOUND}{_THAT}",
        rf"(?:we are|we're|I am|it is|it's)(?: also)? (?:told|given|stated|known){_THAT}",
        r"(?:note|notice|recall|observe|remember) that|it (?:must be|is) (?:true |the case )?that",
        r"(?:we )?(?:start(?:ing)?|begin(?:ning)?) (?:with|from) the fact that|no other can be",
        r"(?:given|known|facts?|rules?|premises?|clues?|conclusion|result|note|reasoning|proof|solution|chain)(?=:)",
        r"(?:putting|combining|taking) (?:it|this|these|them)(?: all)?(?: together)?(?=[,:])|together(?=,)",
    )
    + r"(?![\w-])[\s,:–—]*"
)
CLOSER = _compiled(
    r",? "
    + _any(
        rf"{BY} {REFERENCE}",
        r"(?:which|as) (?:we|I)(?: already)? (?:knew|know|saw|found|showed)(?: already| above| earlier)?",
        rf"which is (?:just |exactly )?(?:the condition (?:for|of)|what) {REFERENCE}(?: needs| requires)?",
        r"(?:from|with|on|given) the (?:given |available )?information(?: given| provided| available)?",
        r"too|as well|again|after all|as (?:required|claimed|desired|stated|given|shown|expected)(?: above)?",
        r"(?:is|are|as|which is|both|all)(?: directly| explicitly)? (?:given|stated|an? (?:given )?(?:fact|premise))"
        rf"(?: directly| explicitly)?(?: (?:in|as) {REFERENCE})?",
    )
    + "$"
)
ONLY_REFERENCE = _compiled(rf"(?:{BY} |see )?{REFERENCE}|given|(?:a |given )?(?:fact|premise)|derived|shown above|\d+")
ADVERB = _compiled(
    r"(?<!not)(?<!n't),? (?:also|therefore|thus|indeed|definitely|certainly|already|actually"
    r"|necessarily|in fact|in turn"
    r"|(?<=is )then|(?<=is )now|(?<=must )then)\b,?(?= )"
)

# Between what is said and what is drawn from it, or its reason.
THEREFORE = _compiled(
    rf"(?:[,;:]| [–—-]|,? and) (?=(?:{INFERRING}|{_SUMMING})(?![\w-]))| (?=so (?!that|far|long)|therefore |hence )"
)
BECAUSE = _compiled(r",? (?:because|since|given that)\b(?! of\b) |, (?:as|for) (?!well|a result|in\b)")
SINCE = _compiled(r"(?:since|because|as|given that|given|now that|from the fact that|with) (.+)")
BREAK = _compiled(r"; |: | [–—] |—| - ")
RELATIVE = _compiled(r", (?:which|who) ")
BEING = _compiled(r"(?:being|as) ([^,]+), (.+)")
ARROW = _compiled(r" ?(?:→|⇒|->|=>) ?")
AND = _compiled(r",? (?:and|but|while|whereas) |, ")

SUPPOSING = _compiled(
    r"(?:(?P<other>now|next|instead|alternatively|otherwise|conversely|on the other hand|second(?:ly)?),? )?"
    r"(?:for (?:the sake of )?(?:a )?contradiction, )?(?:(?:let's|let us|we|first,?) )?(?P<now>now )?"
    r"(?:suppose|assume|supposing|assuming|imagine|say(?= that)|try(?= )|consider the case (?:where|that|in which))"
    r"(?P<instead>,? (?:instead|now|next))?(?:,? (?:for (?:the sake of )?|towards? |by way of )(?:a )?"
    r"(?:contradiction|argument)|,? (?:to|on) the contrary|,? first)?[,:]?(?: that\b)? (?P<what>.+)"
)
CASE = _compiled(r"(?:case|possibility|scenario) \w{1,3} ?[:.)–—-] ?(?:(?:suppose|assume|if)(?: that)? )?(?P<what>.+)")
FOR_CONTRADICTION = _compiled(r",? (?:for|towards?) (?:the sake of )?(?:a )?contradiction$")
_ABSURD = r"(?:an? )?(?:contradiction|impossible|absurd|not possible|not allowed)"
CONTRADICTION = _compiled(
    _any(
        rf"(?:(?:this|that|which|it)(?: is|'s| would be| gives| leads to| yields) |we (?:reach|arrive at) )?{_ABSURD}",
        r"(?:this|that|which|it) (?:cannot|can't|can not) (?:be|hold|happen|work)",
        r"(?:this|that|which|it|this case) (?:fails|(?:does not|doesn't) work)",
        r"(?:(?:this|that|which|it) (?:would |directly )*)?(?:contradict|violat|conflict|clash)(?:e?s|ing"
        r"|e)?(?: with)? (?P<what>.+)",
    )
)
ANYTHING_FOLLOWS = _compiled(r"(?:anything|everything) follows(?: from [\w ]+)?,? (?:so|and so|including) (.+)")
LED_NOWHERE = _compiled(r"(.+?) (?:led|leads|would lead) to a contradiction(?:, and (.+))?")
LED_TO = _compiled(r"(.+?), we (?:found|showed|derived) that (.+)")

_SHOWN = r"(?:derived?|proved?|proven|concluded?|inferr?(?:ed)?|deduced?|shown?|established|establish|determined?|tell)"
_CANNOT = r"(?:cannot|can't|can not)"
_WHETHER = r"(?:(?P<whether> whether| if)(?: or not)?| that)?"
# Each has the groups `what` and `whether`.
NOT_SHOWN = [
    _compiled(pattern)
    for pattern in (
        rf"(?:(?:we|I|one) {_CANNOT}|there is no way to|it is (?:not |im)possible to) {_SHOWN}{_WHETHER} (?P<what>.+)",
        rf"(?:we|I|one) can neither {_SHOWN} nor (?P<whether>disprove|refute)(?: that)? (?P<what>.+)",
        rf"it (?:does not follow|{_CANNOT} be {_SHOWN}){_WHETHER} (?P<what>.+)",
        rf"(?P<whether>whether )?(?P<what>.+?) (?:{_CANNOT} be {_SHOWN}|does not follow|is not (?:derivable|provable))",
    )
]
# These may speak only of what has been seen so far.
NOT_SEEN = [
    _compiled(pattern)
    for pattern in (
        rf"(?:(?:we|I) (?:do not|don't) know|we are not told|it is (?:not known|unknown|not stated|not given)|"
        rf"(?:nothing|no (?:fact|rule|premise)(?: or \w+)?)(?: \w+)? (?:{_TELLS}|establishes|derives|concludes|proves)|"
        rf"(?:there is|we have) no (?:information|fact|rule|evidence)(?: \w+)?){_WHETHER} (?P<what>.+)",
        rf"(?:(?:there is|we have) )?no (?:reason|way|grounds?) to (?:think|believe|say|{_SHOWN})"
        rf"{_WHETHER} (?P<what>.+)",
        rf"(?:neither|none)(?: of (?:them|these|the \w+))?(?: can)? (?:{_TELLS}|{_SHOWN}s?){_WHETHER} (?P<what>.+)",
        r"(?:nothing|no (?:fact|rule|premise)(?: or \w+)?)(?P<whether>) makes (?P<what>.+)",
        rf"(?P<whether>whether )?(?P<what>.+?) is (?:not (?:known|given|stated|{_SHOWN})|unknown|undetermined)",
    )
]
NOT_KNOWN_TO = _compiled(
    rf"(.+?) (?:(?:is|are) not (?:known|stated|said|{_SHOWN})|{_CANNOT} be {_SHOWN}) to (be )?(.+)"
)
_CLAIM = r"(?:the|this|that) (?:given |original )?(?:statement|claim|query|hypothesis|conclusion|proposition|assertion)"
_VERDICT = r"(?P<verdict>true|false|unknown|uncertain|undetermined|correct|incorrect|yes|no|contradictory|not true)"
VERDICTS = {
    "yes": "true", "correct": "true", "no": "false", "incorrect": "false", "not true": "false",
    "uncertain": "unknown", "undetermined": "unknown",
}  # fmt: skip
JUDGED = _compiled(
    rf"(?:{_CLAIM},?(?: that)? ?)?(?P<what>.*?),? ?"
    rf"(?:(?:is|must be|(?<=[\"”] )) ?(?:therefore |thus |indeed )?{_VERDICT}"
    r"|(?P<holds>holds|follows))"
)
ANSWER = _compiled(
    r"(?:(?:the|my|our) )?(?:(?:final|correct|right|best|true|only true) )*(?:answer|option|choice|verdict)"
    r"(?: is| must be| would be| ?:|=)[: ]*(?P<what>.+)|(?P<first>.+) is the (?:correct "
    r"|right )?(?:answer|option|choice)"
)
UNSETTLED = _compiled(
    rf"(?:(?:the truth (?:value )?of )?{_CLAIM}|it) {_CANNOT} be (?:determined|decided|{_SHOWN} or \w+)"
    rf"|{_CLAIM} can be neither \w+ nor \w+"
    rf"|neither {_CLAIM} nor its (?:negation|opposite) (?:follows|(?:can be|is) \w+)"
)
BARE_VERDICT = _compiled(rf"(?:it is |\(?[A-Z][).:]?,? [-–(]?\s*)?{_VERDICT}\)?(?: \((?:option )?[A-Z]\))?")
LETTER = re.compile(r"(?:(?i:option|choice|statement) )?\(?(\w{1,12})\)?(?:$|(?<=\))| ?[.:,(–—-]) ?(.*)")
ONLY_A_LETTER = re.compile(r"(?i:(?:the )?(?:final )?answer(?: is|:) )?(?i:option )?\(?[A-H]\)?")
MATCHES_OPTION = _compiled(r"(?:(?:this|that|which|it) (?:is|matches|corresponds to)|matching) (option \(?\w+\)?)")
ABOUT_THE_CLAIM = _compiled(rf"{_CLAIM}(?: to (?:check|evaluate|test|judge|verify|prove))?")

# What says where the argument is going, and asserts nothing.
CHATTER = _compiled(
    _any(
        r".*\?",
        r"(?:let's|let us|let me|I'll|I will|we'll|we will) .*|let (?:the )?(?:position|place|rank|number)s?\b.*",
        r"(?!.*,).* (?:(?:is|are) (?:irrelevant|not (?:relevant|needed)|a distract\w+|a red herring)"
        r"|do(?:es)?(?: not|n't) (?:matter|apply|help))(?: here)?",
        rf"(?:this|that|which) (?:directly |exactly )?(?:match|agree|confirm|support)e?s(?: with)? "
        rf"{_CLAIM}(?: exactly)?",
        r"(?:we|I)(?: just| only| still)? (?:need|want|have|are asked|must|are trying|are going) (?:to )?"
        r"(?:determine|check|find|show|prove|decide|know|see|evaluate|figure|work|verify|confirm|test|judge)\b.*",
        rf"(?:{_CLAIM}|the (?:question|goal|task))(?: to \w+)?(?: (?:is (?:that|whether|to|[\"“])"
        rf"|says|asks|claims|states)|:).*",
        r"(?:goal|question|claim|statement|query|to (?:prove|show|check|determine))(?: to \w+)?:.*",
        r"(?:check|identify|list|apply|evaluate|compare|look|consider|examine|start|begin|follow|trace|number|use"
        r"|analy[sz]e|determine|find|combine|set up|label)\b.*",
        r"to (?:check|confirm|verify|see) [\w ]+",
        r"here(?: is|'s| are) .*|okay|ok|sure|alright|hmm+|wait|done|good|great|qed|q\.e\.d|∎|(?:I )?hope .*",
        r"(?:this|that) (?:completes|ends|concludes) the \w+|(?:the|our) (?:assumption"
        r"|supposition) (?:is|was|must be) \w+",
        r"nothing else is left|each value must be used|one of them is `[^`]+`|nothing was assumed of .*",
        r"these \d+ steps hold|it cannot be otherwise",
        r"together, these steps give what was to be shown|these steps give what was to be shown",
    )
)
# A sentence with one of these may not assert its parts.
HEDGE = _compiled(
    r"\b(?:if|unless|whether|would|were|might|may|could|maybe|perhaps|possib\w+|suppos\w+|assum\w+|case|try|tempting"
    r"|needs? to|needs? (?:that|both)|we need|requires?|to (?:show|prove|get|conclude|derive|apply|check|see)"
    r"|options?|claims?|statement|otherwise|wrong|mistake|false|not true|seems?|think)\b"
)
HYPOTHETICAL = _compiled(
    r"\b(?:if|would|were|suppos\w+|assum\w+|hypothes\w+|case|try|imagine|possibilit\w+|say|pretend|otherwise)\b"
)
PRONOUN = _compiled(r"\b(?:he|she|it|they|him|her|them)\b")
