package crdcompat

import (
	"errors"
	"slices"
	"strings"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/parser"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/utils/ptr"
)

const alwaysTrue, alwaysFalse = "true", "false"

// reworded maps a rule to a released one that means the same. An entry can go once its new wording has been released.
var reworded = map[string]string{
	// Before Kubernetes 1.34, the cost of comparing types with == is estimated to be over budget.
	"type(self) in [string] || self >= 0": "type(self) == string || self >= 0",
}

// compareRules accepts a CEL rule that, for an object with none of the new fields and enum values, is true or is a
// released rule.
func (b *breaks) compareRules(path string, before, after schema) {
	absent := additions{fields: addedFields(before, after), values: addedValues(before, after)}
	for name, old := range before.Properties {
		for _, field := range addedFields(old, after.Properties[name]) {
			absent.nested = append(absent.nested, "self.?"+name+"."+field)
		}
	}
	for _, rule := range after.XValidations {
		reduced, err := reduce(rule.Rule, absent)
		if err != nil {
			b.add(path, "the rule %q cannot be parsed: %v", rule.Rule, err)
			continue
		}
		released := slices.ContainsFunc(before.XValidations, func(old apiextensionsv1.ValidationRule) bool {
			same, err := reduce(old.Rule, additions{})
			return err == nil && (same == reduced || reworded[rule.Rule] == old.Rule) &&
				ptr.Deref(old.OptionalOldSelf, false) == ptr.Deref(rule.OptionalOldSelf, false)
		})
		if reduced != alwaysTrue && !released {
			b.add(path, "the rule %q is new or changed; guard it with `!has(self.newField) ||`, or put it on the new field",
				rule.Rule)
		}
	}
}

// additions are what no stored object has.
type additions struct {
	fields []string
	// nested are the new fields of old ones, by the expression that reads each, such as self.?old.new.
	nested []string
	// values are those that an enum has gained, by the expression that reads it, such as self.scaler.
	values map[string][]string
}

func addedValues(before, after schema) map[string][]string {
	values := map[string][]string{}
	add := func(selection string, before, after schema) {
		for _, value := range after.Enum {
			if len(before.Enum) > 0 && !inEnum(before.Enum, value) {
				for _, object := range []string{"self", "oldSelf"} {
					values[object+selection] = append(values[object+selection], string(value.Raw))
				}
			}
		}
	}
	add("", before, after)
	// Reading a field that is not set is an error, so only a required one is sure to compare as unequal.
	for _, name := range before.Required {
		add("."+name, before.Properties[name], after.Properties[name])
	}
	return values
}

// reduce returns what is left of a rule, in a standard form, once the additions are known to be absent.
func reduce(rule string, absent additions) (string, error) {
	cel, err := parser.NewParser(parser.Macros(parser.AllMacros...), parser.EnableOptionalSyntax(true),
		parser.PopulateMacroCalls(true))
	if err != nil {
		return "", err
	}
	parsed, problems := cel.Parse(common.NewTextSource(rule))
	if len(problems.GetErrors()) > 0 {
		return "", errors.New(problems.GetErrors()[0].Message)
	}
	r := reducer{source: parsed.SourceInfo(), absent: absent}
	reduced := r.reduce(parsed.Expr())
	return reduced, r.err
}

type reducer struct {
	source *ast.SourceInfo
	absent additions
	err    error
}

func (r *reducer) reduce(expr ast.Expr) string {
	if field := expr.AsSelect(); field.IsTestOnly() && field.Operand().AsIdent() == "self" &&
		slices.Contains(r.absent.fields, field.FieldName()) {
		return alwaysFalse
	}
	switch expr.AsCall().FunctionName() {
	case operators.Equals:
		if r.comparesToAddedValue(expr) {
			return alwaysFalse
		}
	case operators.NotEquals:
		if r.comparesToAddedValue(expr) {
			return alwaysTrue
		}
	case "hasValue":
		if call := expr.AsCall(); call.IsMemberFunction() && slices.Contains(r.absent.nested, r.reduce(call.Target())) {
			return alwaysFalse
		}
	case operators.LogicalOr:
		return r.join(expr, " || ", alwaysTrue, alwaysFalse)
	case operators.LogicalAnd:
		return r.join(expr, " && ", alwaysFalse, alwaysTrue)
	case operators.LogicalNot:
		switch operand := r.reduce(expr.AsCall().Args()[0]); operand {
		case alwaysTrue:
			return alwaysFalse
		case alwaysFalse:
			return alwaysTrue
		default:
			return "!(" + operand + ")"
		}
	}
	text, err := parser.Unparse(expr, r.source)
	r.err = errors.Join(r.err, err)
	return text
}

func (r *reducer) comparesToAddedValue(comparison ast.Expr) bool {
	sides := comparison.AsCall().Args()
	return slices.Contains(r.absent.values[r.reduce(sides[0])], r.reduce(sides[1]))
}

// join reduces || or &&. In CEL one decisive operand settles either, wherever it stands and even if another fails.
func (r *reducer) join(expr ast.Expr, operator, decisive, neutral string) string {
	var kept []string
	for _, operand := range operands(expr, expr.AsCall().FunctionName()) {
		if reduced := r.reduce(operand); reduced != neutral {
			kept = append(kept, reduced)
		}
	}
	slices.Sort(kept)
	switch {
	case slices.Contains(kept, decisive):
		return decisive
	case len(kept) == 0:
		return neutral
	case len(kept) == 1:
		return kept[0]
	}
	return "(" + strings.Join(kept, ")"+operator+"(") + ")"
}

// operands flattens a chain, whose tree the parser balances differently for each length.
func operands(expr ast.Expr, function string) []ast.Expr {
	if expr.AsCall().FunctionName() != function {
		return []ast.Expr{expr}
	}
	var all []ast.Expr
	for _, argument := range expr.AsCall().Args() {
		all = append(all, operands(argument, function)...)
	}
	return all
}
