"""What a client is told there is. Many show a model only the tools, so their descriptions must get it started."""

from typing import Annotated, Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, ToolAnnotations
from pydantic import Field, ValidationError

from logic_checker.diagnostics import listed
from logic_engine.llm.prompts import Prompts
from logic_engine.runtime.version import __version__
from logiclang.mcp.bounds import clipped
from logiclang.mcp.tools import Tools

_INSTRUCTIONS = """\
logiclang answers questions of logic with checked proofs and counterexamples: arguments, puzzles, schedules, rules \
and policies, with exact numbers and dates. Write the problem in its language, each sentence beside its formula, and \
call `solve`. Its description has the basics, and `guide` has the whole language. Pass on any doubt that comes with an \
answer."""

# Some clients cut a description off after 2,048 characters.
_SOLVE = """\
Answer the questions of a logic problem, each with a proof or a counterexample: arguments, puzzles, schedules, rules \
and policies. Write it in logiclang, one statement a line, each sentence word for word after ::: beside its formula:

```logic
const pip: Thing
pred Wren(Thing) ::: {1} is a wren
pred Sings(Thing) ::: {1} sings
sort Day = {mon, tue, wed}
func hours(Day): Int ::: the hours worked on {1}
rule r1: forall x. Wren(x) -> Sings(x) ::: Every wren sings.
fact f1: Wren(pip) ::: Pip is a wren.
fact f2: forall d: Day. hours(d) = 4 ::: Each day has 4 hours of work.
query q1: Sings(pip) ::: Pip sings.
query q2: value sum(d: Day. hours(d)) ::: How many hours are worked in all?
```

Declare every name, and bind every variable. Formulas have not, and, or, xor, ->, <->, forall, exists, = != < <=, \
+ - * /, count(d: Day. F) and distinct(d: Day. t). Other queries are `which x: Thing. F`, `minimum t` and `maximum t`. \
Write what goes without saying as `assume a1: F`. Call `guide` first for multiple choice, counting solutions, dates, \
complete lists or exceptions.

An answer is true, false, unknown (neither follows; it says what is missing), contradictory (the premises conflict), \
undecided (a limit was met), or a value. A text with an error gets no answers. Read the warnings: \
`english-mismatch` says that a formula seems not to say its sentence."""

_CHECK = """\
Find the errors of syntax, names and sorts in logiclang text, with hints, and solve nothing. `solve` reports these \
too, and only it compares formulas with their English."""

_PLAN = """\
Check an argument step by step, and repair it. The text is as for `solve`, with a plan for a query:

plan p for q1
  s1: Wet by f1, r1
  s2: Slippery by r2 after s1

Each step must follow from just the premises after `by` and the steps after `after`, and together they must settle \
the query. Returns how each step fared, the edits that repair the plan, and the repaired text. If the text has no \
plan, one is written for each query. No file is changed."""

_READ_BACK = """\
Say in English what each formula of a logiclang text means, beside the sentence that it was written for. Use it to \
review a formalization, or to explain one. It reads a name by its gloss, as in `pred Wren(Thing) ::: {1} is a wren`."""

_RUN = """\
Answer the queries of a logiclang rule set for each row of a table of cases. A heading is `id`, or an input such as \
`weight`, `Express` or `age(applicant)`, or a query's label, for the answer to expect. A cell is a value: a number, \
yes or no, a date such as 2027-03-20, or a member of a sort. An `unknown` answer names the empty cells that would \
settle it. If the result has a `next_start`, the table goes on: call again with that as `start`."""

_AUDIT = """\
Look for faults in a logiclang rule set over all possible cases: rules that conflict, cases that no rule covers, rules \
that never apply, and premises that add nothing. Each finding is a diagnostic, with a case that shows it."""

_DIFF = """\
Say whether two versions of a logiclang file mean the same, and if not, show cases that tell them apart. Give each \
version as a text or a path. The verdict is same, different or undecided. Use it after rewriting rules."""

_GUIDE = "The guide to logiclang, with examples: the whole language, how to put English into it, and what answers mean."
_FORMALIZE = "Formalize a problem with each sentence beside its formula, solve it, and say what the answer rests on."


class _StrictServer(MCPServer):
    """Refuses an argument that a tool does not have, takes `null` for one left out, and words mistakes plainly."""

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        given = {key: value for key, value in arguments.items() if value is not None}
        tools = await self.list_tools()
        known = [key for tool in tools if tool.name == name for key in tool.input_schema["properties"]]
        # Some clients make up an argument for a tool that has none, where it can change nothing.
        if known and (unknown := [key for key in given if key not in known]):
            raise ToolError(clipped(f"`{name}` has no argument {listed(unknown, 'or')}. It takes {listed(known)}."))
        try:
            return await super().call_tool(name, given, context)
        except ToolError as error:
            if not isinstance(cause := error.__cause__, ValidationError):
                raise
            faults = (f"`{each['loc'][0]}` {each['msg'].removeprefix('Input ')}." for each in cause.errors())
            raise ToolError(" ".join(faults)) from None


def create_server(tools: Tools) -> MCPServer:
    server = _StrictServer("logiclang", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")
    prompts = Prompts()

    def guide() -> str:
        return prompts.teaching("guide")

    def formalize(problem: Annotated[str, Field(description="The problem in English, with its questions.")]) -> str:
        return prompts.render("formalize", guide=guide(), problem=problem)

    harmless = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    for tool, title, description in (
        (tools.solve, "Solve a logic problem", _SOLVE),
        (tools.check, "Check without solving", _CHECK),
        (tools.plan, "Run and repair a plan", _PLAN),
        (tools.read_back, "Read formulas back as English", _READ_BACK),
        (tools.run, "Answer a table of cases", _RUN),
        (tools.audit, "Audit a rule set", _AUDIT),
        (tools.diff, "Compare two versions", _DIFF),
        (guide, "Read the guide", _GUIDE),
    ):
        server.add_tool(tool, title=title, description=description, annotations=harmless, structured_output=False)
    server.resource("logic://guide", title="The logiclang guide", description=_GUIDE, mime_type="text/plain")(guide)
    server.prompt(title="Formalize and solve", description=_FORMALIZE)(formalize)
    return server
