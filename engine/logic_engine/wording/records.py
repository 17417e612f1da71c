"""Fills in the public records of `evidence/public.py` from the engine's own, which hold formulas and not text."""

from logic_checker.formulas import show
from logic_engine.evidence import public
from logic_engine.evidence.findings import Reason
from logic_engine.evidence.results import Proof, ProofStep, Result, answer_kind, plain_answer
from logic_engine.wording.explain import in_words
from logic_engine.wording.invoices import no_rule_for
from logic_engine.wording.proof_lines import citations
from logic_engine.wording.telling import heading, in_a_sentence


def answered(result: Result) -> public.Answered:
    missing = result.missing
    offers = (
        (public.Offer(each.answer, tuple(map(show, each.given)), each.english) for each in missing.offers)
        if missing
        else ()
    )
    return public.Answered(
        name=result.name,
        answer=plain_answer(result.answer),
        answer_kind=answer_kind(result.answer),
        expected=plain_answer(result.expected),
        premises=tuple(premise.label for premise in result.premises),
        doubt=result.doubt or None,
        provisional=plain_answer(result.provisional),
        defaults=tuple(premise.label for premise in result.defaults),
        assumptions=tuple(premise.label for premise in result.assumptions),
        without_assumptions=plain_answer(result.without_assumptions),
        alternatives=tuple(
            public.Alternative(
                each.label, show(each.alternative.formula), in_words(each.alternative), plain_answer(each.answer)
            )
            for each in result.alternatives
        ),
        undefined=result.undefined,
        missing=tuple(offers) if missing else None,
        missing_cut_short=bool(missing and missing.is_cut_short),
        missing_inputs=tuple(map(show, missing.inputs)) if missing else (),
        no_rule=tuple(map(no_rule_for, missing.valueless)) if missing else (),
        every_value=result.has_every_value,
        reasons=tuple(map(_reason, result.reasons)),
    )


def _reason(reason: Reason) -> public.Reason:
    rules = (
        public.RuleOutcome(
            rule.premise.label,
            rule.state,
            show(rule.conclusion),
            show(rule.because),
            show(rule.witness) if rule.witness else None,
            rule.exceptions,
            in_a_sentence(rule),
        )
        for rule in reason.rules
    )
    return public.Reason(
        show(reason.subject), reason.holds, reason.is_closed, heading(reason), tuple(rules), reason.omitted
    )


def steps_of(proof: Proof) -> tuple[public.Step, ...]:
    def step(own: ProofStep) -> public.Step:
        premise = own.premise
        return public.Step(
            formula=show(own.formula),
            english=own.english,
            rule=own.rule,
            premise=premise.label if premise else None,
            parents=own.parents,
            substitution={variable: show(term) for variable, term in own.substitution.items()},
            claim=show(own.claim or own.formula),
            depth=own.depth,
            cells=tuple(public.Cell(cell.symbol.name, cell.args, cell.left, cell.ruled_out) for cell in own.cells),
            premise_english=(premise.english or None) if premise else None,
            premises=(premise.label,) if premise else (),
            cites=tuple(citations(own, proof.steps)),
        )

    return tuple(map(step, proof.steps))
