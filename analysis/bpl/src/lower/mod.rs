//! Turns the syntax tree into [`crate::hir`].

mod literal;
mod scope;

use std::sync::Arc;

use burin_glyphs::bpl::{Operator, Primitive, System};
use burin_syntax_bpl::{Options, SyntaxKind, SyntaxToken, ast, token};
use burin_syntax_core::{TextRange, TextSize};

use crate::hir::*;
pub(crate) use literal::is_constant;

pub fn lower(text: &str, options: Options) -> Program {
    let parse = burin_syntax_bpl::parse(text, options);
    let top_level = |statement: ast::Expression| {
        let offset = statement.range().start();
        let mut lowering = Lowering { text, offset, scopes: scope::Scopes::default() };
        TopLevel { offset, expression: Arc::new(lowering.expression(&statement)) }
    };
    let statements: Vec<_> = parse.root().statements().map(top_level).collect();
    let header = statements.iter().take_while(|it| crate::header::settings(&it.expression).is_some()).count();
    Program { statements, header, errors: parse.errors }
}

struct Lowering<'a> {
    text: &'a str,
    /// The start of the top-level statement.
    offset: TextSize,
    scopes: scope::Scopes,
}

impl Lowering<'_> {
    fn expression(&mut self, node: &ast::Expression) -> Expression {
        let mut runs: Vec<_> = node.runs().map(|run| self.run(&run)).filter(|run| !run.terms.is_empty()).collect();
        let assignment = node.assignment().map(|assignment| {
            let arrow = assignment.arrow().text_range() - self.offset;
            if runs.last().is_none_or(|last| last.range.end() < arrow.start()) {
                runs.push(Run { terms: Vec::new(), range: TextRange::empty(arrow.start()) });
            }
            self.scopes.assign(&runs);
            Box::new(Assignment { arrow, value: assignment.value().map(|value| self.expression(&value)) })
        });
        runs.shrink_to_fit();
        Expression { runs, assignment, range: node.range() - self.offset }
    }

    /// An expression that a syntax error may have left out.
    fn required(&mut self, node: Option<ast::Expression>, around: TextRange) -> Expression {
        match node {
            Some(node) => self.expression(&node),
            None => plain(Primary::Missing, around - self.offset).into(),
        }
    }

    fn run(&mut self, node: &ast::Run) -> Run {
        let mut terms: Vec<_> = node.terms().map(|term| self.term(&term)).collect();
        terms.shrink_to_fit();
        Run { terms, range: node.range() - self.offset }
    }

    fn term(&mut self, node: &ast::Term) -> Term {
        let mut term = match node.primary() {
            Some((primary, range)) => plain(self.primary(primary, range), range - self.offset),
            None => plain(Primary::PreviousRun, TextRange::empty(node.range().start() - self.offset)),
        };
        for (postfix, range) in node.postfixes() {
            match self.postfix(postfix) {
                Some(form) => literal::attach(&mut term, Postfix { form, range: range - self.offset }),
                None => return plain(Primary::Missing, node.range() - self.offset),
            }
        }
        term
    }

    fn primary(&mut self, primary: ast::Primary, range: TextRange) -> Primary {
        match primary {
            ast::Primary::Token(token) => self.token(&token),
            ast::Primary::Strand(strand) => literal::strand(&strand, self.offset),
            ast::Primary::Group(group) => Primary::Group(Arc::new(self.required(group.expression(), range))),
            ast::Primary::List(list) => literal::list(self.items(list.items())),
            ast::Primary::Cells(cells) => Primary::Cells(self.rows(cells.rows())),
            ast::Primary::Rows(rows) => Primary::Rows(self.rows(rows.rows())),
            ast::Primary::Dfn(dfn) => Primary::Dfn(Arc::new(self.dfn(&dfn))),
            ast::Primary::Error => Primary::Missing,
        }
    }

    fn token(&mut self, token: &SyntaxToken) -> Primary {
        let glyph = || token::first_glyph(token.text());
        let primary = match token.kind() {
            SyntaxKind::Name => Some(Primary::Variable(Variable::Name(token.text().into()))),
            SyntaxKind::Argument => Some(Primary::Variable(match glyph() {
                '⍺' => Variable::Alpha,
                '⍵' => Variable::Omega,
                '⍶' => Variable::LeftOperand,
                '⍹' => Variable::RightOperand,
                '∇' => Variable::OwnFunction,
                _ => Variable::OwnOperator,
            })),
            SyntaxKind::Primitive => Primitive::from_char(glyph()).map(Primary::Primitive),
            SyntaxKind::MonadicOperator | SyntaxKind::DyadicOperator => {
                Operator::from_char(glyph()).map(Primary::Operator)
            }
            SyntaxKind::SystemName => {
                let name = token::system_name(token.text());
                Some(System::from_name(name).map_or_else(|| Primary::UnknownSystem(name.into()), Primary::System))
            }
            SyntaxKind::Quad => Some(Primary::Quad),
            SyntaxKind::CaughtError => Some(Primary::CaughtError),
            _ => literal::read(token).map(Primary::Literal),
        };
        let primary = primary.unwrap_or(Primary::Missing);
        self.scopes.mention(&primary);
        primary
    }

    fn postfix(&mut self, postfix: ast::Postfix) -> Option<PostfixForm> {
        Some(match postfix {
            ast::Postfix::Mark(mark) => PostfixForm::Mark(literal::mark(&mark)?),
            ast::Postfix::Subscripts(tokens) => {
                PostfixForm::Subscript(tokens.iter().map(|it| token::script(it.text())).collect::<Option<_>>()?)
            }
            ast::Postfix::Field(name) => {
                // After a function it may be a name, and make an inner product.
                let name = Name::from(name.text());
                self.scopes.mention(&Primary::Variable(Variable::Name(name.clone())));
                PostfixForm::Field(name)
            }
            ast::Postfix::Bracketed(ast::Primary::List(list), range) => {
                PostfixForm::Index(Box::new(plain(Primary::List(self.items(list.items())), range - self.offset)))
            }
            ast::Postfix::Bracketed(cells @ ast::Primary::Cells(_), range) => {
                PostfixForm::Index(Box::new(plain(self.primary(cells, range), range - self.offset)))
            }
            ast::Postfix::Bracketed(parenthesised, range) => {
                PostfixForm::Scope(match self.shared(|it| it.primary(parenthesised, range)) {
                    Primary::Group(expression) => expression,
                    rows => Arc::new(plain(rows, range - self.offset).into()),
                })
            }
            ast::Postfix::Join(joiner, right) => {
                let joiner = match joiner.text() {
                    "ⱼ" => Joiner::Complex,
                    "ₑ" => Joiner::Exponent,
                    _ => Joiner::Rational,
                };
                PostfixForm::Join(joiner, Box::new(self.term(&right)))
            }
            ast::Postfix::Error => return None,
        })
    }

    fn rows(&mut self, rows: impl Iterator<Item = ast::Row>) -> Vec<Row> {
        rows.map(|row| Row { items: self.items(row.items()), range: row.range() - self.offset }).collect()
    }

    fn items(&mut self, items: impl Iterator<Item = ast::Item>) -> Vec<Item> {
        items.map(|item| self.item(&item)).collect()
    }

    fn item(&mut self, node: &ast::Item) -> Item {
        let key = node.key().and_then(|key| key.term()).map(|term| self.term(&term));
        let value = node.value();
        if let (Some(key), None) = (&key, &value)
            && let Some(name) = key.name()
        {
            let text = plain(Primary::Literal(Literal::String(name.clone())), key.range);
            return Item { key: Some(text.into()), value: key.clone().into() };
        }
        Item { key: key.map(Expression::from), value: self.required(value, node.range()) }
    }

    fn dfn(&mut self, node: &ast::Dfn) -> Dfn {
        self.scopes.enter();
        let mut bodies: Vec<Vec<_>> =
            node.bodies().map(|body| body.statements().map(|it| self.statement(it)).collect()).collect();
        if bodies.is_empty() {
            bodies.push(Vec::new());
        }
        let (kind, scope) = self.scopes.leave();
        Dfn { source: self.text[node.range()].into(), range: node.range() - self.offset, kind, bodies, scope }
    }

    fn statement(&mut self, statement: ast::Statement) -> Statement {
        match statement {
            ast::Statement::Predicate(it) => Statement::Predicate(self.required(it.condition(), it.range())),
            ast::Statement::Guard(guard) => Statement::Guard {
                kinds: self.required(guard.kinds(), guard.range()),
                handler: guard.handler().map(|handler| self.shared(|it| it.expression(&handler))),
            },
            ast::Statement::Plain(node) => {
                let mut expression = self.expression(&node);
                let mut target = expression.runs.iter().flat_map(|run| &run.terms).map(Term::bare);
                let is_alpha = matches!(target.next(), Some(Some(Primary::Variable(Variable::Alpha))));
                let assignment = expression.assignment.as_mut().filter(|_| is_alpha && target.next().is_none());
                match assignment.and_then(|assignment| assignment.value.take()) {
                    Some(value) => Statement::DefaultAlpha(value),
                    None => Statement::Plain(expression),
                }
            }
        }
    }

    /// Lowers code that may run after the statements around it have made their last use of a variable.
    fn shared<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let was = self.scopes.set_sharing(true);
        let lowered = lower(self);
        self.scopes.set_sharing(was);
        lowered
    }
}

fn plain(primary: Primary, range: TextRange) -> Term {
    Term { primary, range, postfixes: Vec::new() }
}
