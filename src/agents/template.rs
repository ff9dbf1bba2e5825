//! The templates in an agent's file.

use minijinja::{Environment, UndefinedBehavior, Value};

/// Fills in a template. `| json` writes a value as a JSON string, escaped as the real CLIs do.
pub(super) fn render(template: &str, values: &Value) -> Result<String, String> {
    if !template.contains("{{") && !template.contains("{%") {
        return Ok(template.strip_suffix('\n').unwrap_or(template).to_owned());
    }
    let mut environment = Environment::empty();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.add_filter("json", |text: &str| serde_json::Value::from(text).to_string());
    environment.render_str(template, values.clone()).map_err(|error| error.to_string())
}
