/// The names of a model, by which its syntax becomes typed expressions.
#pragma once

#include <map>
#include <string_view>

#include "model/src/prism/algebra.hpp"
#include "model/src/prism/syntax.hpp"

namespace knightwalk::model_detail {

/// From the names in a module to those in its copy.
using Renaming = std::map<std::string_view, std::string_view>;

[[nodiscard]] std::string_view renamed(std::string_view name, const Renaming* renaming);
[[nodiscard]] Type declared_type(const Syntax& type);

/// Its functions throw SourceFault. The syntax and the renamings must outlive it.
class Scope {
 public:
  /// Knows the file's constants, formulas and labels.
  explicit Scope(const Syntax& file);

  /// In place of any value in the file.
  void set_constant(std::string_view name, const mpq_class& value);
  /// `name` must point into the text.
  void add_variable(std::string_view name, int number, Type type);
  /// From now on a label may stand in an expression, also without its quotes.
  void allow_labels(ExpressionPtr initial);

  /// A real may also be a whole number.
  [[nodiscard]] ExpressionPtr of(const Syntax& syntax, Type type,
                                 const Renaming* renaming = nullptr);
  [[nodiscard]] mpq_class constant(const Syntax& syntax, Type type,
                                   const Renaming* renaming = nullptr);
  /// The variable's expression.
  [[nodiscard]] ExpressionPtr variable(const Syntax& name, const Renaming* renaming) const;
  [[nodiscard]] bool is_formula(std::string_view name) const;
  /// Finds the faults in the formulas and the labels that nothing uses.
  void check_the_rest();

  /// Whether some power or logarithm may have been rounded.
  [[nodiscard]] bool has_rounded() const { return has_rounded_; }

 private:
  struct Entry {
    /// Null for a variable, and for the label "init".
    const Syntax* declaration = nullptr;
    /// A formula has a value for each renaming. It is null while it is being worked out.
    std::map<const Renaming*, ExpressionPtr> values{};
  };

  void declare(std::string_view name, const Entry& entry);
  ExpressionPtr any(const Syntax& syntax, const Renaming* renaming);
  ExpressionPtr named(std::string_view name, const Renaming* renaming);
  ExpressionPtr defined(Entry& entry, std::string_view name, const Renaming* renaming);
  ExpressionPtr called(const Syntax& call, const Renaming* renaming);
  ExpressionPtr joined(const Syntax& infix, const Renaming* renaming);
  ExpressionPtr chosen(const Syntax& choice, const Renaming* renaming);
  ExpressionPtr raised(Form form, std::vector<ExpressionPtr> terms, const char* place);
  [[noreturn]] void refuse_name(std::string_view name, const char* place) const;

  /// Labels are among them, with their quotes.
  std::map<std::string_view, Entry> entries_;
  bool allows_labels_ = false;
  bool has_rounded_ = false;
  std::uint32_t depth_ = 0;
  std::uint64_t terms_ = 0;
};

}  // namespace knightwalk::model_detail
