"""What the editor says of the words that no file declares."""

from typing import NamedTuple

from logic_checker.built_ins import FUNCTIONS


class Usage(NamedTuple):
    form: str
    meaning: str


USAGES = {name: Usage(each.definition.form, each.definition.meaning) for name, each in FUNCTIONS.items()} | {
    "value": Usage("value t", "The one value that `t` has in every situation, or else `unknown`."),
    "minimum": Usage("minimum t", "The least value of `t` over all situations, or `none` if there is no least."),
    "maximum": Usage("maximum t", "The greatest value of `t` over all situations, or `none` if there is no greatest."),
    "solutions": Usage("solutions f, P, …", "How many situations there are, counting all symbols or those listed."),
}
SORTS = {
    "Thing": "Built in: any individuals.",
    "Int": "Built in: the integers.",
    "Real": "Built in: exact numbers, such as 12.5 and 1/3. An integer fits wherever one does.",
    "Date": "Built in: calendar days, such as date(2027, 3, 20). A date less a date is a number of days.",
}
