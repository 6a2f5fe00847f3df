"""BenchExec's tool-info module for facet. Put the folder above on PYTHONPATH."""

import benchexec.result as result
from benchexec.tools.sv_benchmarks_util import ILP32, LP64, get_data_model_from_task
from benchexec.tools.template import BaseTool2

EXIT_TRUE, EXIT_FALSE, EXIT_UNKNOWN = 0, 10, 20


class Tool(BaseTool2):
    """facet, a portfolio verifier for concurrent programs."""

    def name(self) -> str:
        return "facet"

    def executable(self, tool_locator: BaseTool2.ToolLocator) -> str:
        return str(tool_locator.find_executable("facet"))

    def version(self, executable: str) -> str:
        return str(self._version_from_tool(executable, line_prefix="facet"))

    def cmdline(
        self,
        executable: str,
        options: list[str],
        task: BaseTool2.Task,
        rlimits: BaseTool2.ResourceLimits,
    ) -> list[str]:
        """The benchmark's own options come last, and so override these."""
        words = [executable, "verify"]
        if task.property_file:
            words += ["--property", task.property_file]
        data_model = get_data_model_from_task(task, {ILP32: "ILP32", LP64: "LP64"})
        if data_model:
            words += ["--data-model", data_model]
        if rlimits.memory:
            # Searches that outgrow this are dropped before BenchExec would end the whole run.
            words += ["--memory", str(rlimits.memory * 4 // 5)]
        return [*words, *task.input_files, *options]

    def determine_result(self, run: BaseTool2.Run) -> str:
        """A verdict counts only together with its exit status."""
        status = run.exit_code.value
        verdict = run.output[-1] if run.output else ""
        if status == EXIT_TRUE and verdict == "TRUE":
            return str(result.RESULT_TRUE_PROP)
        if status == EXIT_FALSE and verdict.startswith("FALSE("):
            return str(verdict.lower())
        if status == EXIT_UNKNOWN and verdict.startswith("UNKNOWN(timeout"):
            return str(result.RESULT_TIMEOUT)
        if status == EXIT_UNKNOWN and verdict.startswith("UNKNOWN("):
            return str(result.RESULT_UNKNOWN)
        return str(result.RESULT_ERROR)
