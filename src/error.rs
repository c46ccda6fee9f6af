//! What can go wrong once an effect is loaded.

use ash::vk;

use crate::effect::Problem;

/// A result whose error is [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed. Unless the device was lost, the library stays usable.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// [`Effect::validate`](crate::effect::Effect::validate) found these, or the `validate` of a
    /// field or collider did.
    #[error("the effect is not valid:{}", .0.iter().map(|p| format!("\n{p}")).collect::<String>())]
    InvalidEffect(Vec<Problem>),
    /// An argument or the order of calls is wrong; the text says which, and what would be right.
    #[error("{0}")]
    Misuse(&'static str),
    /// A handle outlived the thing it named.
    #[error("this {0} has been removed")]
    Stale(&'static str),
    /// The device lacks something that Motes needs.
    #[error("the Vulkan device lacks {0}; see `Requirements`")]
    Unsupported(String),
    /// A buffer would outgrow what the device can bind.
    #[error(
        "the {what} need {needed} bytes, and this device binds at most {limit}; \
         lower a rate or lifetime, set a quota, or remove instances"
    )]
    TooLarge {
        /// What the buffer holds.
        what: &'static str,
        /// Its size.
        needed: u64,
        /// The device's limit.
        limit: u64,
    },
    /// The allocator refused; the text is its own.
    #[error("GPU memory could not be allocated: {0}")]
    Allocation(String),
    /// A Vulkan call failed.
    #[error("{call} failed: {result}")]
    Vulkan {
        /// The function.
        call: &'static str,
        /// What it returned.
        result: vk::Result,
    },
}

impl Error {
    pub(crate) fn unless_valid(problems: Vec<Problem>) -> Result<()> {
        if problems.is_empty() { Ok(()) } else { Err(Self::InvalidEffect(problems)) }
    }
}

/// For `map_err`: names the Vulkan function that failed.
pub(crate) fn failed(call: &'static str) -> impl Fn(vk::Result) -> Error {
    move |result| Error::Vulkan { call, result }
}

/// Refuses a call unless `right`.
pub(crate) fn require(right: bool, rule: &'static str) -> Result<()> {
    if right { Ok(()) } else { Err(Error::Misuse(rule)) }
}
