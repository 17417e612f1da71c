"""Everyday English: each problem is answered rightly, or carries its doubt as a warning, or is declined."""

import pytest

from logic_engine.english.builtin import english_to_logic, translate_builtin
from logic_engine.evidence.results import plain_answer
from logic_engine.words.matching import are_made_up, content_of
from logic_grammar.text import apply_edits
from support import check_json, checked, codes, solved

KNIGHTS = "Knights always tell the truth. Knaves always lie. Everyone is a knight or a knave. "


def translated(text, **options):
    file = checked(text)
    return apply_edits(file.source.text, translate_builtin(file, **options).edits)


def outcome(prose, header=""):
    text = translated(header + english_to_logic(prose))
    assert translated(text) == text
    report = solved(text)
    return [plain_answer(result.answer) for result in report.results], set(codes(report))


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        ("All men are mortal. Socrates is a man. Therefore, Socrates is mortal.", ["true"]),
        ("All cats purr. Kit purrs. So Kit is a cat. Is this argument valid?", ["unknown"]),
        ("All cats purr. Kit is a cat. Kit is therefore a cat that purrs.", ["true"]),
        (
            "Sages only tell the truth, while fools only lie. Mo is a fool. Mo says that Jo is rich. Is Jo rich?",
            ["false"],
        ),
        ("All poodles are dogs and Fifi is a poodle, hence Fifi is a dog.", ["true"]),
        ("Every nurse is busy. However, Ida is not busy. Is Ida a nurse?", ["false"]),
        ("Ida is ill. So Ida stays home. Does Ida stay home?", ["true"]),
        (KNIGHTS + "A says that B is a knave. B says that A and B are both knights. Who is a knight?", [("a",)]),
        (
            KNIGHTS + 'You meet A and B. A says, "We are both knaves." Who is a knight and who is a knave?',
            [("b",), ("a",)],
        ),
        (KNIGHTS + "A says “B is a knight”. B says “We are of different types”. Is A a knave?", ["true"]),
        (
            "There are two kinds of people on the island: angels, who never lie, and demons, who always lie. "
            'You meet two islanders, Ida and Mo. "At least one of us is a demon," says Ida. Who is an angel?',
            [("ida",)],
        ),
        (
            "There are three suspects: Ida, Lev and Mo. Exactly one suspect is telling the truth. Ida says that Lev "
            "is lying. Lev says that Mo is lying. Mo says that Ida and Lev are lying. Who is telling the truth?",
            [("lev",)],
        ),
        ("Everyone passed except Mo. Did Mo pass?", ["false"]),
        ("Nobody but Ida knows Lev. Does Ida know Lev?", ["true"]),
        ("All birds except emus fly. Pip is a bird. Pip is an emu. Does Pip fly?", ["false"]),
        ("Late, torn or lost parcels are refunded. Box 1 is a parcel. Box 1 is late. Is box 1 refunded?", ["true"]),
        ("Every pupil or teacher is invited. Mo is a teacher. Is Mo invited?", ["true"]),
        ("Exactly one of Ida and Lev is guilty. Ida is guilty. Is Lev guilty?", ["false"]),
        ("At least two of Ida, Lev and Mo sing. Ida does not sing. Does Mo sing?", ["true"]),
        ("Ida and Lev are not both late. Ida is late. Is Lev late?", ["false"]),
        ("Ida isn't as old as Lev. Is Ida younger than Lev?", ["true"]),
        ("Ida and Lev each have 3 cats. Does Ida have 3 cats?", ["true"]),
        ("Ida has 2 cats and 3 dogs. Does Ida have 3 dogs?", ["true"]),
        ("Lev has at most 0 cars. Does Lev have 0 cars?", ["true"]),
        ("The trip takes more than 2 hours. Does the trip take at least 3 hours?", ["unknown"]),
        ("The pen costs more than the cup. The cup costs $2. Does the pen cost at least $3?", ["unknown"]),
        ("The pen costs €9.99. Does the pen cost less than €10? How much does the pen cost?", ["true", "9.99"]),
        ("N is an integer. N is greater than 1.5. Is N at least 2?", ["true"]),
        ("Ida is 31. How old is Ida? What is Ida's age?", ["31", "31"]),
        ("Ida is 1.7 meters tall. Lev is as tall as Ida. How tall is Lev?", ["1.7"]),
        ("Ida has 3 cats. How many cats does Ida have?", ["3"]),
        ("There are two kids: Ida and Lev. Ida hums. Lev does not hum. How many kids hum?", ["1"]),
        ("Ida likes Lev. Does Lev like Ida?", ["unknown"]),
        ("Apart from Mo, everyone paid. Did Mo pay?", ["false"]),
        ("Every clerk save Mo hums. Does Mo hum?", ["false"]),
        ("Ida, who is a vet, is not only kind but also rich. Is Ida a rich vet?", ["true"]),
        ("Minors cannot be judges. Mo is a minor. Is Mo a judge?", ["false"]),
        ("All rye is grain. All grain is food. Therefore all rye is food.", ["true"]),
        ("A thing is either tin or gold. The cup is not tin. Is the cup gold?", ["true"]),
        ("All pugs are dogs. All dogs are pets. No cats are dogs. Is some pet a cat?", ["unknown"]),
        ("Ida is over 17. Is Ida at least 18?", ["true"]),
        ("Rex is a friendly dog. All dogs bark. Does Rex bark?", ["true"]),
        ("Ida is either rich or sad. Ida is not sad. Is Ida rich?", ["true"]),
    ],
)
def test_what_is_plain_gets_no_warning(prose, expected):
    assert outcome(prose) == (expected, set())


@pytest.mark.parametrize(
    ("prose", "answer"),
    [
        ("Only Ida sings. Lev is tall. Does Lev sing?", "false"),
        ("All poets are writers. All poets are dreamers. Therefore some writers are dreamers.", "true"),
        (
            'Knights never lie. Knaves never tell the truth. A says "I am a knave or B is a knight". Is B a knight?',
            "true",
        ),
        (KNIGHTS + "A says that B is a liar. A is a knight. Is B a knight?", "false"),
        ("The gate is open. Is the gate closed?", "false"),
        ("Ida is married to Lev. Is Lev married to Ida?", "true"),
        ("Ida lives in Oslo. Oslo is in Norway. Does Ida live in Norway?", "true"),
        ("Lev is Ida's father. Is Mo Ida's father?", "false"),
        ("There are two kids: Ida and Lev. Ida is not taller than Lev. Is Lev taller than Ida?", "true"),
    ],
)
def test_what_goes_without_saying_is_an_assumption(prose, answer):
    assert outcome(prose) == ([answer], {"assumption"})
    assert "assume" not in translated(english_to_logic(prose), assumptions=False)


@pytest.mark.parametrize(
    "prose",
    [
        "Lev is a suspected spy. Is Lev a spy?",
        "Lev is a heavy smoker. Is Lev heavy?",
        "Protesters blocked the road. Mo is a protester. Did Mo block the road?",
        "Birds are singing. Pip is a bird. Is Pip singing?",
        "A guest is a thief. Mo is a guest. Is Mo a thief?",
        "All pupils did not pass. Mo is a pupil. Did Mo pass?",
        "If Ida is not ill or late then Ida works. Ida is ill and late. Does Ida work?",
        "Ida is not a vet or a spy. Is Ida a spy?",
        "A coin is gold or tin. Zed is a coin. Zed is not tin. Is Zed gold?",
        "Ida is either rich or sad. Ida is rich. Is Ida sad?",
        "Ida is taller than Lev. Is Ida as tall as Lev?",
        "Everyone who has a gun waits. Mo has a plastic gun. Does Mo wait?",
        "Everyone who buys 3 books wins. Mo buys 4 books. Does Mo win?",
        "Anyone who is 18 votes. Mo is 30. Does Mo vote?",
        "Each room holds two people. Room 4 is a room. Does room 4 hold one person?",
        "Each room holds two people. The attic holds one person. Is the attic a room?",
        "The tent shelters 4 campers. Does the tent shelter 3 campers?",
    ],
)
def test_a_second_reading_that_matters_is_a_warning(prose):
    assert outcome(prose)[1] - {"lost-link"} == {"ambiguous-english"}


@pytest.mark.parametrize(
    ("prose", "reason"),
    [
        ("Ida is a widow. Is Ida a woman?", "No premise speaks of `Woman`"),
        ("Rex is a pug. All dogs bark. Who barks?", "when `Dog` holds"),
        ("Rex is a pug. Max is a dog. All dogs bark. Rex is near Max. Does Rex bark?", "Nothing follows from `Pug`"),
        ("Everyone who lives in Peru votes. Ida lives in Lima. Does Ida vote?", "Nothing follows from `peru`"),
        ("Ida beat Lev. Did Lev beat Ida?", "one case of `Beat`"),
        ("Max is a dog. Max is wet. Rex is wet. Wet dogs smell. Does Rex smell?", "whether `Dog` holds of `rex`"),
    ],
)
def test_an_answer_that_may_lack_a_link_is_a_warning(prose, reason):
    text = translated(english_to_logic(prose))
    [warning] = solved(text).diagnostics
    assert (warning.code, reason in warning.message) == ("lost-link", True)
    assert "lost-link" not in codes(solved(f"{text}  expect {'{}' if 'Who' in prose else 'unknown'}\n"))


@pytest.mark.parametrize(
    ("question", "warnings"),
    [
        ("Is Weldo a balump?", set()),
        ("Does Weldo brunize Selvin?", set()),
        ("Is Weldo a dog?", {"lost-link"}),
    ],
)
def test_no_reader_knows_a_link_between_made_up_words(question, warnings):
    prose = "Weldo is a florop. All florops trelify. Selvin is marvish. Everything that is krelive is a balump."
    assert outcome(f"{prose} {question}") == (["unknown"], warnings)


def test_a_few_rare_words_or_two_forms_of_one_do_not_count_as_made_up():
    assert not are_made_up(["Labradoodle", "Canid", "Digitigrade"])
    assert not are_made_up(["Florop", "Florops", "Marvish", "Krelive"])


def test_a_condition_that_has_no_bearing_on_the_question_is_no_lost_link():
    prose = "The fee is 80. If the hirer is a charity, the fee is 50. If the size is more than 60, the deposit is 200."
    assert outcome(f"{prose} What is the deposit?") == (["unknown"], set())


def test_formulas_that_a_person_chose_get_no_warning_of_a_link():
    text = "const a: Thing\npred P(Thing)\npred Q(Thing)\nfact P(a)  ::: It may rain.\nquery q: Q(a)  ::: Might it?"
    assert "lost-link" not in codes(solved(text))


@pytest.mark.parametrize("label", ["r1:", "keys:", ""])
def test_a_doubt_of_a_link_does_not_depend_on_how_premises_are_labelled(label):
    text = translated(english_to_logic("Members get a key. Al is not a member. Does Al get a key?"))
    assert list(codes(solved(text.replace("f1:", "").replace("r1:", label)))) == ["lost-link"]


@pytest.mark.parametrize(
    ("prose", "answer", "warnings"),
    [
        ("Ida is tall. Anyone who is not rich works. Does Ida work?", "true", set()),
        ("Ida is tall. Lev is short. Ida is short. Is Lev tall?", "false", set()),
        ("The fox is shy. All shy creatures hide. Does the fox hide?", "true", {"assumption"}),
        ("Ida is a clerk. All managers sign. Does Ida sign?", "false", {"lost-link"}),
        ("Ida is insured. Anyone who is insurable joins. Does Ida join?", "false", {"lost-link"}),
        ("Ida smokes. Every smoker coughs. Does Ida cough?", "false", {"lost-link"}),
    ],
)
def test_rules_under_closed_semantics(prose, answer, warnings):
    assert outcome(prose, "semantics closed\n") == ([answer], warnings)


def test_a_decimal_does_not_fit_a_declared_integer():
    [remark] = translate_builtin(checked("func weight(Thing): Int\n::: Ida weighs 2.5 kg.\n")).declined
    assert "make it `Real`" in remark.message


@pytest.mark.parametrize(
    ("prose", "reason"),
    [
        ("Three kids sit round a fire: Ida, Lev and Mo. Ida sits left of Lev.", "in a row"),
        ("There are three lands: Peru, Chile and Mali. Peru is next to Chile.", "in a row"),
        ("Lev owns two cars: a van and a jeep. Is every car red?", "not in this list"),
        ("Ida and Lev earn 900 dollars.", "`each`"),
        ("Cats and dogs with collars are safe.", "cannot read"),
        ("Ida's rating is over 2. Is Ida's rating at least 3?", "between 2 and 3"),
        ("Ida is older than Lev. Lev is 2. Is Ida at least 3?", "between 2 and 3"),
        ("Three tents face a pond: A, B and C. A is left of B.", "in a row"),
        ("Two pupils failed: Ida and Lev. Is each pupil lazy?", "not in this list"),
        ("Ida and Lev surround the barn.", "together"),
        ("Old books and maps are frail.", "cannot read"),
        ("Ida is older than Lev. Who is the elder?", "No premise speaks of `the elder`"),
        ("Ida lives at 2.5.", "only as an amount"),
        ("Pandas are rare.", "of the kind"),
        ("Lev will be rich. Rich people travel.", "tense"),
        ("Pip is a big mouse. Is Pip a big animal?", "may differ"),
        ("Club Rules\nGuests are quiet.", "heading"),
        ("Ida read Crime and Punishment.", "quotes"),
        ("Ann sits opposite Lev.", "cannot read"),
        ("Al cooks or Lev cleans and Mo shops.", "`and`"),
        ("Ida is older than Lev. Who is older?", "than what"),
        ("Ida is Lev's mother. Is Lev Ida's child?", "No premise speaks of `child of`"),
        ("Ida says that Lev is rich.", "need not be true"),
        (KNIGHTS + 'A says "We are knaves". B is tall. C is tall.', "`we`"),
        ("The following statements describe a port where every ship is old.", "the text itself"),
        ("Ida tells the truth. Lev says that Mo is rich. Lev says that Mo is tall.", "only one"),
        ("Why is Ida late?", "yes, no, an amount or a list"),
    ],
)
def test_what_cannot_be_justified_is_declined(prose, reason):
    assert reason in translate_builtin(checked(english_to_logic(prose))).declined[0].message


def test_a_conclusion_among_the_premises_becomes_the_query():
    text = "::: Ida hums.\n::: Thus Ida hums.\n"
    assert translated(text).endswith("query q1: Hums(ida)  ::: Thus Ida hums.\n")
    [remark] = translate_builtin(checked(text + "query q ::: Does Ida hum?\n")).declined
    assert "make it a `query`" in remark.message


def test_each_untranslated_line_says_what_to_do(tmp_path):
    path = tmp_path / "a.logic"
    path.write_text("::: Cats purr.\n::: Most cats nap.\n::: Few cats swim.\n  # logic: ignore[untranslated]\n")
    [entry] = check_json(path)
    readable, declined = (each["message"] for each in entry["diagnostics"])
    assert "reads it: run `logic translate`" in readable
    assert "`most` does not say exactly how many; write `all`" in declined
    assert "--model" in declined


@pytest.mark.parametrize(
    ("prose", "reason"),
    [
        ("Members borrow books. Al is not a member. Does Al borrow books?", "only cases"),
        ("Dogs are welcome unless they bark. Rex is a dog. Rex barks. Is Rex welcome?", "only cases"),
        ("Everyone who is under 12 hums. Mo is 14. Does Mo hum?", "only cases"),
        ("Late parcels are refunded. Box 1 is a parcel. Box 1 is not late. Is box 1 refunded?", "only cases"),
        ("All items except books are taxed. The lamp is an item. Is the lamp taxed?", "whether `Book` holds of `lamp`"),
        ("If the client is late, the client waits. Mo is late. Does Mo wait?", "one particular thing"),
        ("Adults hum. Children hum. Zoe is a child. Al is an adult. Is Zoe an adult?", "implies or excludes `Adult`"),
        (
            "Animals that bark are shy. Kit is not shy. Rex is a shy animal. Does Kit bark?",
            "whether `Animal` holds of `kit`",
        ),
        ("Nobody but adults drinks wine. Lou is an adult. Does Lou drink wine?", "only cases"),
        ("The lamp is red or green. The lamp is red. Is the lamp green?", "but not both"),
        ("No used books are dear. Are all used books dear?", "is ever met"),
        ("If it rains, Mo does not swim. If it rains, does Mo swim?", "is ever met"),
        ("Only members get a discount. Al is a member. Does Al get a discount?", "take that to be enough"),
        ("Al can enter only if Al has a ticket. Al has a ticket. Can Al enter?", "take that to be enough"),
        ("Mo plays as long as Mo studies. Mo does not study. Does Mo play?", "only cases"),
        ("Children do not hum. Does everyone hum?", "is ever met"),
        ("Members pay $5. Guests pay $10. Does everyone pay $5?", "is ever met"),
        ("The cafe serves tea or coffee. Does the cafe serve tea?", "write `and`"),
        ("Cash or credit is taken. Is cash taken?", "write `and`"),
        ("Smoking or vaping is not allowed. Is vaping allowed?", "write `and`"),
        ("The shop mends a torn coat. The parka is a torn coat. Does the shop mend the parka?", "write `every`"),
        ("If it is Sunday, the shop is closed. It is not Sunday. Is the shop open?", "only cases"),
        ("Al is a tenant. Mo is a tenant. Al paid. Mo paid. Did every tenant pay?", "those that are named"),
        # The glosses of these, `7` and `{1} is a can`, are not read back as the words that they came from.
        ("The gym opens before 7. Does the gym open before 8?", "No premise speaks of `8`"),
        ("Jars go in box 1. Cans go in box 2. The pot is a jar. Does the pot go in box 2?", "when `Can` holds"),
    ],
)
def test_an_unknown_that_a_reader_may_settle_is_a_warning(prose, reason):
    report = solved(translated(english_to_logic(prose)))
    [warning] = report.diagnostics
    assert (report.results[0].answer, warning.code) == ("unknown", "lost-link")
    assert reason in warning.message


@pytest.mark.parametrize(
    ("prose", "idle"),
    [
        ("Dogs are allowed. Pugs are banned. Rex is a dog. Rex is a pug. Is Rex allowed?", "Banned"),
        ("Everyone pays $10. Children are exempt. Mo is a child. Does Mo pay $10?", "Exempt"),
        ("Members can park. Mo is a member. Mo is blacklisted. Can Mo park?", "Blacklisted"),
        ("Guests can use the pool. Mo is a guest. The pool is drained. Can Mo use the pool?", "Drained"),
        ("Every guest gets soup. Late guests skip soup. Mo is a late guest. Does Mo get soup?", "Skips"),
        ("Members can swim. Sick people are not welcome. Mo is a member. Mo is sick. Can Mo swim?", "Welcome"),
        ("Members pay $9. Pupils get a discount. Mo is a member. Mo is a pupil. Does Mo pay $9?", "Discount"),
        ("Guests can swim. Mo is a guest. Mo is barred from the pool. Can Mo swim?", "BarredFrom"),
        ("Guests can use the sauna. Mo is a guest. The sauna is full. Can Mo use the sauna?", "Full"),
        ("All drinks are free. Wine is a drink. Wine costs $5. Is wine free?", "price"),
    ],
)
def test_what_may_be_an_exception_to_a_policy_is_a_warning(prose, idle):
    report = solved(translated(english_to_logic(prose)))
    [warning] = report.diagnostics
    assert (report.results[0].answer, warning.code) == ("true", "lost-link")
    assert f"`{idle}`, which may be an exception to `r1`" in warning.message


@pytest.mark.parametrize("phrase", ["with a receipt", "on Friday", "for every delay", "after midnight"])
def test_a_phrase_after_the_object_may_be_a_condition(phrase):
    prose = f"Clients get a refund {phrase}. Mo is a client. Does Mo get a refund?"
    assert outcome(prose) == (["true"], {"lost-link"})


def test_only_is_not_taken_for_a_rule_that_concludes():
    prose = "Only members get cake. Al is a member. Does Al get cake?"
    assert outcome(prose, "semantics closed\n") == (["false"], {"lost-link"})
    [remark] = translate_builtin(checked(f"semantics rules\n{english_to_logic(prose)}")).declined
    assert "`only` does not say in which" in remark.message


@pytest.mark.parametrize(
    ("prose", "answer"),
    [
        ("Only cats and dogs are allowed. Rex is allowed. Is Rex a cat?", "unknown"),
        ("Only birds sing. Pip is a bird. Does Pip sing?", "unknown"),
        ("Only members get cake. Al is not a member. Does Al get cake?", "false"),
        ("Each room holds two people. Room 4 is a room. Does room 4 hold three people?", "false"),
        ("Members pay $10. Al is a member. Does Al pay $5?", "false"),
        ("Everyone likes someone. Does Ida like Lev?", "unknown"),
        ("Not every guest paid. Al is a guest. Did Al pay?", "unknown"),
        ("Dogs are allowed. Cats are banned. Rex is a dog. Kit is a cat. Is Rex allowed?", "true"),
        ("Members can park. Mo is a member. Mo is tall. Can Mo park?", "true"),
        ("Members get a key. Old members get a hat. Mo is an old member. Does Mo get a key?", "true"),
        ("Members get a key. Late members wait. Mo is a member. Does Mo get a key?", "true"),
        ("Tins are returnable. Whatever is returnable is refunded. Zed is a tin. Is Zed returnable?", "true"),
        ("All cats purr. Rex is not a cat. Does Rex purr?", "unknown"),
        ("If it rains, the lawn is wet. It does not rain. Is the lawn wet?", "unknown"),
        ("Members get a key. Al gets a key. Is Al a member?", "unknown"),
        ("All cats are mammals. Some mammals are pets. Kit is a cat. Is Kit a pet?", "unknown"),
        ("Ida plays chess or golf. Does Ida play golf?", "unknown"),
        ("Guests can use the pool. Ed is a guest. Can Ed use the pool?", "true"),
        ("Scratched discs are cheap. The album is a scratched disc. Is the album cheap?", "true"),
        ("The hotel serves breakfast. Is it true that the hotel serves breakfast?", "true"),
        ("Mo is 70 days old. Is Mo older than 65 days?", "true"),
        ("No pugs are cats. Rex is a pug. Does it logically follow that Rex is not a cat?", "true"),
    ],
)
def test_the_guards_leave_plain_logic_alone(prose, answer):
    assert outcome(prose) == ([answer], set())


@pytest.mark.parametrize("compound", ["train tickets", "gift cards", "phone cases", "fruit drinks", "paper towels"])
def test_a_noun_that_may_be_a_verb_is_read_only_if_the_text_shows_its_class(compound):
    policy = f"All products are refundable except software and {compound}."
    [remark] = translate_builtin(checked(english_to_logic(policy))).declined
    assert f"`{compound.split()[1][:-1]}` may or may not be a verb" in remark.message
    case = f"Zed is a product. Zed is a {compound[:-1]}. Is Zed refundable?"
    assert outcome(f"{policy} {case}") == (["false"], set())
    # The advice works.
    assert outcome(f"{policy} {case}".replace(compound[:-1], compound[:-1].replace(" ", "-"))) == (["false"], set())


@pytest.mark.parametrize(
    ("prose", "reason"),
    [
        ("Ann is 70 days old. Is Ann over 65?", "both in `day` and in `year`"),
        ("Ann is 70 days old. How old is Ann?", "both in `day` and in `year`"),
        ("The limit is 5 kg. The load is 300 grams. Is the load more than the limit?", "in `gram` with one in `kg`"),
        ("The rope is 2 meters long. Is the rope 2 meters tall?", "`long` and `tall`"),
        (KNIGHTS + "A says that B is a knave. What is A?", "what is asked about A"),
        ("Ida has a bag. Lev bags the prize.", "`… bags …` and `… is a bag`"),
        ("Ida is late. Lev is late. Both of them wait.", "`them`"),
        ("My order comes to $64.", "straight after its verb, as in `costs $20`"),
        ("Ida has two hundred points.", "in digits"),
        ("Ida is about 40.", "not exact"),
        ("Ida walks the dog every morning.", "`every morning` says when"),
        ("Guests never smoke or drink.", "`never` may cover"),
        ("Guests can swim and dive.", "`can` may cover"),
        ("Ida smiled when Lev arrived.", "one occasion"),
        ("Nobody is in the hall. Is the kettle in the hall?", "`the kettle` may be no person"),
        ("Everyone except Ida needs free parking.", "from `parking` on"),
        ("Ida knows the way to cooking.", "cannot read"),
    ],
)
def test_a_reason_names_the_true_cause(prose, reason):
    assert reason in translate_builtin(checked(english_to_logic(prose))).declined[0].message


def test_a_unit_is_kept_in_the_gloss_and_binds_later_sentences():
    text = translated("::: The box weighs 6 ounces.\n::: The fee is $20.\n")
    assert "::: the weight of {1} in ounces\n" in text
    declarations = "".join(line for line in text.splitlines(keepends=True) if line.startswith(("func", "const")))
    later = translate_builtin(checked(f"{declarations}::: The box weighs 6 kg.\n::: The fee is 20 cents.\n"))
    assert ["keep to one unit" in remark.message for remark in later.declined] == [True, True]
    same = translate_builtin(checked(f"{declarations}::: The fee is $30.\n"))
    assert (same.translated, same.notes) == (1, ())


def test_a_declared_amount_with_no_unit():
    [note] = translate_builtin(checked("func weight(Thing): Real\n::: Ida weighs 2.5 kg.\n")).notes
    assert note.message.startswith("`weight` is taken to be in kg")
    [remark] = translate_builtin(checked("func age(Thing): Int\n::: Ida is 70 days old.\n")).declined
    assert "is in years" in remark.message


@pytest.mark.parametrize(
    "sentence",
    [
        "Ida is 70 days old.",
        "Ida is 5 minutes late.",
        "The parcel is 3 days overdue.",
        "The fee is more than 20 euros.",
        "Ida is younger than 18 months.",
        "Every red kettle that weighs over 2 kilograms stands near the old stove.",
        "Ida works at least 40 hours.",
        "Ida has 3 black cats.",
        "Ida gives Lev a torn map.",
        "Ida wants to work.",
    ],
)
def test_no_word_vanishes_between_a_sentence_and_its_formula(sentence):
    written = " ".join(
        line.split(":::")[line[:4] not in ("fact", "rule")]
        for line in translated(f"::: {sentence}\n").splitlines()
        if line
    )
    # These are kept as the name of a measure, or as a comparison.
    understood = content_of("old younger weighs more over least")
    assert set(content_of(sentence)) - {*content_of(written), *understood} == set()


@pytest.mark.parametrize(
    "speech",
    [
        'Mo remarked, "Jo is a knave".',
        "Mo tells you that Jo is a knave.",
        'Mo whispered: "Jo is a knave."',
        '"Jo is a knave," Mo insisted.',
        '"Jo is a knave" – Mo.',
        'According to Mo, "Jo is a knave".',
        "In Mo’s words: “Jo is a knave”.",
        'As Mo put it, "Jo is a knave".',
        'Mo was heard to say, "if Mo is a knight then Jo is a knave".',
    ],
)
def test_speech_is_read_however_its_speaker_is_named(speech):
    assert outcome(f"{KNIGHTS}Mo is a knight. {speech} Is Jo a knave?") == (["true"], set())


def test_a_verb_of_saying_may_have_a_plain_object():
    text = translated('::: Ida mentioned "Moby Dick".\n::: Lev answers letters.\n')
    assert "Mentioned(ida, moby_dick)" in text
    assert "Answers(lev, letters)" in text
