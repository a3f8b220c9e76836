#include "reproducer/reproducer.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/case_conv.hpp>

#include "adjust.hpp"
#include "reproducer/c_text.hpp"
#include "words.hpp"

namespace ktest {
namespace {

constexpr const char* layout = R"(/* Made by:
 *     {command}
 *
 * To build and run it:
 *     cc ktest.c -lOpenCL -lm{libraries} && {runner}./a.out
 *
 * It exits with 0 if the result is right, 1 if it is not, 2 for a bad option, and 3 if it could not check.
 * The problem comes first, then the test harness, and last the code that makes the call. */
#define _POSIX_C_SOURCE 200809L

{includes}
/* {routine} */
{constants}
static const char device_name[] = {device};
{data}{pieces}
/* {heading:-^104} */

{batch}static Problem describe_problem(void) {{
{problem}    return problem;
}}

{functions}
int main(int argc, char** argv) {{
    Program program = start_program(argc, argv, device_name, {timeout});
    Problem problem = describe_problem();
    unsigned long rounds = 0;
    Finding finding;
    memset(&finding, 0, sizeof finding);
{statements}    return finish_program(&program, &finding);
}}
)";

/// The harness's names for an enumeration's values.
std::vector<std::string> enumeratorsOf(ArgumentKind kind) {
    switch (kind) {
        case ArgumentKind::order: return {"ROW_MAJOR", "COLUMN_MAJOR"};
        case ArgumentKind::side: return {"LEFT", "RIGHT"};
        case ArgumentKind::uplo: return {"UPPER", "LOWER"};
        case ArgumentKind::diag: return {"UNIT", "NON_UNIT"};
        case ArgumentKind::transpose: return {"NO_TRANS", "TRANS", "CONJ_TRANS"};
        default: return {};
    }
}

/// How a reproducer refers to the named constant for an argument. A scalar is a Number.
std::string constantFor(const Case& testCase, Argument argument) {
    std::string name(nameOf(argument));
    if (!enumeratorsOf(kindOf(argument)).empty()) return boost::to_upper_copy(name);
    if (kindOf(argument) != ArgumentKind::scalar) return name;
    return clblas::isComplex(testCase.routine->typeOf(argument)) ? fmt::format("number({0}_re, {0}_im)", name)
                                                                 : fmt::format("number({}, 0)", name);
}

std::string commandOf(const Reproducer& r) {
    std::string command = "ktest generate " + lineOf(r.testCase);
    const auto add = [&](const char* option, const std::optional<std::string>& value) {
        if (value) command += fmt::format(" --{} {}", option, shellWord(*value));
    };
    add("library", r.library ? r.library->option() : std::nullopt);
    add("platform", r.choice.platform);
    add("device", r.choice.device);
    add("profile", r.choice.profileFile);
    if (!r.kernelFiles.empty()) add("cl", r.kernelFile);
    if (!r.checked) command += " --skip-accuracy";
    if (r.edited) command += "\n * but with an edited kernel.";
    if (!r.contents.empty()) command += "\n * but with a program's own data, by ktest capture.";
    return command;
}

std::string definitionOf(const Case& testCase, Argument argument) {
    const clblas::Arguments& values = testCase.arguments;
    const std::string_view name = nameOf(argument);
    if (const auto words = enumeratorsOf(kindOf(argument)); !words.empty()) {
        return fmt::format("#define {} {}\n", constantFor(testCase, argument),
                           words.at(static_cast<std::size_t>(values.integer(argument))));
    }
    switch (kindOf(argument)) {
        case ArgumentKind::buffer: return {};
        case ArgumentKind::increment:
            return fmt::format("static const int {} = {};\n", name, values.integer(argument));
        case ArgumentKind::scalar: break;
        default: return fmt::format("static const size_t {} = {};\n", name, cSize(values.size(argument)));
    }
    const ElementType type = testCase.routine->typeOf(argument);
    const std::string re = cReal(values.scalar(argument).real(), type);
    if (!clblas::isComplex(type)) return fmt::format("static const double {} = {};\n", name, re);
    return fmt::format("static const double {0}_re = {1}, {0}_im = {2};\n", name, re,
                       cReal(values.scalar(argument).imag(), type));
}

/// Statements that set `operand` to the variable's layout.
std::string layoutStatements(const Case& testCase, const Variable& variable) {
    constexpr std::array structures{"GENERAL", "SYMMETRIC", "HERMITIAN", "TRIANGULAR"};
    const auto constant = [&](std::optional<Argument> argument, const char* otherwise = "") {
        return argument ? constantFor(testCase, *argument) : otherwise;
    };
    const auto size = [&](const Size& s) { return constant(s.argument, cSize(s.value).c_str()); };
    const std::string precision = cPrecision(variable.precision), offset = constant(variable.offset, "0");
    if (variable.kind != Variable::matrix) {
        return fmt::format("    operand = make_vector({}, {}, {}, {});\n", precision, size(variable.rows),
                           offset, constant(variable.stride, "1"));
    }
    std::string text =
        fmt::format("    operand = make_matrix({}, {}, {}, {}, {}, {}, {});\n", precision,
                    constant(Argument::order), constant(variable.transpose, "NO_TRANS"), size(variable.rows),
                    size(variable.columns), offset, constant(variable.stride, "0"));
    if (variable.structure != GENERAL) {
        text += fmt::format("    operand = as_triangle(operand, {}, {}, {});\n",
                            structures.at(variable.structure), constant(Argument::uplo),
                            variable.structure == TRIANGULAR ? constant(Argument::diag) : "NON_UNIT");
    }
    if (variable.entries && testCase.routine->family->listed.empty()) {
        text += fmt::format("    operand = as_strided(operand, batch, {});\n",
                            nameOf(batchStrideOf(variable.buffer)));
    } else if (variable.entries) {
        text += fmt::format("    operand = as_listed(operand, &lists, {}, SIZE_{}, SIZE_{});\n",
                            batchOperandOf(variable.buffer), size(variable.rows), size(variable.columns));
    }
    if (variable.band)
        text += fmt::format("    operand = as_band(operand, {}, {});\n", size(variable.band->first),
                            size(variable.band->second));
    return variable.isPacked() ? text + "    operand = as_packed(operand);\n" : text;
}

/// The sizes of a listed batch's entries, and room for its arrays.
std::string batchDefinitions(const Case& testCase) {
    if (testCase.routine->family->listed.empty()) return {};
    std::string text =
        "/* How many entries, and the ranges of their M, N and K. The constants above are of the largest. "
        "*/\n"
        "static const SizeGroup size_groups[] = {\n";
    for (const auto& [count, sizes] : Declarations(testCase).sizeGroups()) {
        const auto range = [](const SizeRange& r) {
            return fmt::format("{{{}, {}, {}}}", r.least, r.most, r.skewed);
        };
        text += fmt::format("    {{{}, {{{}, {}, {}}}}},\n", count, range(sizes[0]), range(sizes[1]),
                            range(sizes[2]));
    }
    return text + "};\nstatic Batch lists;\n\n";
}

std::string arrayFor(Argument list) {
    if (kindOf(list) == ArgumentKind::size) return fmt::format("lists.sizes[SIZE_{}]", nameOf(list));
    return fmt::format("lists.{}[{}]", kindOf(list) == ArgumentKind::offset ? "offsets" : "lds",
                       batchOperandOf(list));
}

std::string problemStatements(const Case& testCase) {
    constexpr std::array layouts{"GUARDED_LAYOUT", "ALIGNED_LAYOUT", "PACKED_LAYOUT", "SHARED_LAYOUT"};
    constexpr std::array choices{"ALL_DATA",     "RANDOM_DATA", "REAL_DATA",
                                 "SPECIAL_DATA", "UNIT_DATA",   "SAWTOOTH_DATA"};
    constexpr std::array accesses{"UNUSED", "READ", "WRITTEN", "READ_AND_WRITTEN", "SCRATCH"};
    const Declarations declared(testCase);
    const OwnedProblem problem = problemFor(testCase);
    std::string text =
        fmt::format("    Problem problem = make_problem(&{}, {}, {});\n    Matrix operand;\n",
                    declared.formula().naive.name, choices.at(problem.data), cSize(testCase.seed));
    if (problem.batch) {
        text += fmt::format(
            "    if (!begin_batch(&lists, size_groups, {}, {}, problem.seed)) exit(EXIT_CANNOT_CHECK);\n",
            declared.sizeGroups().size(), layouts.at(problem.batch->layout));
    }
    for (int i = 0; const Variable& variable : declared.variables()) {
        const bool isList = variable.kind == Variable::list;
        text += layoutStatements(testCase, variable);
        text +=
            fmt::format("    add_{}(&problem, \"{}\", operand, {});\n", isList ? "list" : "operand",
                        variable.name(), isList ? arrayFor(variable.buffer) : accesses.at(problem.access[i]));
        ++i;
    }
    if (const auto& [list, entry, value] = problem.spoiled; list != 0) {
        text += fmt::format(
            "    problem.spoiled.list = {}; /* {} */\n    problem.spoiled.entry = {};\n    "
            "problem.spoiled.value = {};\n",
            list, problem.names[list], entry, value == INT64_MIN ? "INT64_MIN" : std::to_string(value));
    }
    // Only a call of a library uses the hints.
    if (testCase.routine->takes(Argument::maxM)) text += "    (void)maxM, (void)maxN, (void)maxK;\n";
    for (int i = 0; const Constant& scalar : declared.constants()) {
        text += fmt::format("    problem.call.scalars[{}] = {};\n", i++,
                            scalar.argument ? constantFor(testCase, *scalar.argument)
                                            : cNumber(scalar.value, testCase.routine->type));
    }
    if (testCase.routine->takes(Argument::side))
        text += fmt::format("    problem.call.side = {};\n", constantFor(testCase, Argument::side));
    if (testCase.reference == Reference::openblas)
        text += fmt::format("    problem.solver = {};\n", declared.formula().openblas.name);
    return text;
}

}  // namespace

std::string Reproducer::text() const {
    const Case valid = repaired(testCase);
    const bool usesOpenblas = testCase.reference == Reference::openblas;
    const reference::Formula formula = Declarations(valid).formula();
    const Body body = library ? libraryBody(*this, *library) : planBody(*this);

    std::vector<std::string> headers{std::string(formula.naive.header)};
    if (valid.routine->takes(Argument::batch)) headers.emplace_back("batch.h");
    if (usesOpenblas) headers.emplace_back(formula.openblas.header);
    headers.insert(headers.end(), body.headers.begin(), body.headers.end());
    const Body own = ownData(*this);
    headers.insert(headers.end(), own.headers.begin(), own.headers.end());
    const Pieces pieces = joinPieces(headers);

    std::string constants;
    for (const Argument argument : valid.routine->family->arguments)
        constants += definitionOf(valid, argument);
    std::string scope;
    if (ignoredOutcomes != 0 || onlyPass != 0) {
        scope = fmt::format(
            "    /* These skip a known failure of this case. */\n"
            "    problem.ignored_outcomes = {:#x};\n    problem.only_pass = {};\n",
            ignoredOutcomes, onlyPass);
    }
    using fmt::arg;
    return fmt::format(
        fmt::runtime(layout), arg("command", commandOf(*this)),
        arg("libraries", usesOpenblas ? " -lopenblas" : ""),
        arg("runner", runner.empty() ? "" : runner + ' '), arg("includes", pieces.includes),
        arg("routine", valid.routine->name), arg("constants", constants),
        arg("device", cString(profile.device.name)), arg("data", own.data + body.data),
        arg("pieces", pieces.code), arg("heading", " the call "), arg("batch", batchDefinitions(valid)),
        arg("problem", problemStatements(valid) + scope + own.statements), arg("functions", body.functions),
        arg("timeout", timeoutSeconds), arg("statements", body.statements));
}

}  // namespace ktest
