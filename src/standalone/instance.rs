//! A Vulkan instance, and what its validation layer says.

use std::ffi::{CStr, c_char, c_void};
use std::sync::{Arc, Mutex, PoisonError};

use ash::{ext, khr, vk};

use super::{Error, GpuOptions, Result};
use crate::error::failed;

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
pub(super) const API_VERSION: u32 = vk::API_VERSION_1_2;

/// Shared, so that it can be read after the instance has gone and the layer has listed any leaks.
#[derive(Default)]
pub(super) struct Messages(Mutex<Vec<String>>);

impl Messages {
    pub(super) fn check(&self) -> Result<()> {
        let messages = std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        if messages.is_empty() { Ok(()) } else { Err(Error::Validation(messages)) }
    }
}

pub(super) struct Instance {
    pub(super) raw: ash::Instance,
    pub(super) entry: ash::Entry,
    /// Null unless validating.
    pub(super) messenger: vk::DebugUtilsMessengerEXT,
    pub(super) messages: Arc<Messages>,
}

impl Instance {
    pub(super) fn new(options: &GpuOptions) -> Result<Self> {
        // SAFETY: the system's loader is trusted, and `entry` keeps it loaded.
        let entry =
            unsafe { ash::Entry::load() }.map_err(|error| Error::NoDevice(error.to_string()))?;
        let mut extensions: Vec<*const c_char> = Vec::new();
        if let Some(display) = options.display {
            extensions.extend(
                ash_window::enumerate_required_extensions(display)
                    .map_err(failed("finding the surface extensions"))?,
            );
        }
        // SAFETY: it only reads the loader's lists.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) };
        let mut flags = vk::InstanceCreateFlags::empty();
        if is_among(
            khr::portability_enumeration::NAME,
            &offered.map_err(failed("vkEnumerateInstanceExtensionProperties"))?,
        ) {
            extensions.push(khr::portability_enumeration::NAME.as_ptr());
            flags |= vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
        }

        let messages = Arc::new(Messages::default());
        let mut listener = listener(&messages);
        let synchronization = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut checks =
            vk::ValidationFeaturesEXT::default().enabled_validation_features(&synchronization);
        let application =
            vk::ApplicationInfo::default().application_name(c"motes").api_version(API_VERSION);
        let layers = [VALIDATION_LAYER.as_ptr()];
        let mut info =
            vk::InstanceCreateInfo::default().flags(flags).application_info(&application);
        if options.validate {
            extensions
                .extend([ext::debug_utils::NAME.as_ptr(), ext::validation_features::NAME.as_ptr()]);
            info =
                info.enabled_layer_names(&layers).push_next(&mut checks).push_next(&mut listener);
        }
        // SAFETY: all that `info` points to is alive, and `messages` outlives the instance.
        let raw =
            unsafe { entry.create_instance(&info.enabled_extension_names(&extensions), None) };
        let raw = raw.map_err(|result| match result {
            vk::Result::ERROR_LAYER_NOT_PRESENT => Error::NoValidationLayer,
            _ => Error::NoDevice(format!("vkCreateInstance: {result}")),
        })?;

        let mut instance =
            Self { raw, entry, messenger: vk::DebugUtilsMessengerEXT::null(), messages };
        if options.validate {
            // SAFETY: the extension is on, and `messages` outlives the messenger.
            let made = unsafe {
                instance
                    .debug_utils()
                    .create_debug_utils_messenger(&self::listener(&instance.messages), None)
            };
            instance.messenger = made.map_err(failed("vkCreateDebugUtilsMessengerEXT"))?;
        }
        Ok(instance)
    }

    fn debug_utils(&self) -> ext::debug_utils::Instance {
        ext::debug_utils::Instance::new(&self.entry, &self.raw)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: `Gpu` has destroyed its device, and surfaces keep the `Gpu` alive.
        unsafe {
            if self.messenger != vk::DebugUtilsMessengerEXT::null() {
                self.debug_utils().destroy_debug_utils_messenger(self.messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

pub(super) fn is_among(name: &CStr, extensions: &[vk::ExtensionProperties]) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

/// Every warning and error about the use of Vulkan. The loader's remarks on other drivers are not.
fn listener(messages: &Arc<Messages>) -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
    use vk::{
        DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind,
    };
    vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::WARNING | Severity::ERROR)
        .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
        .pfn_user_callback(Some(note))
        .user_data(Arc::as_ptr(messages).cast_mut().cast())
}

unsafe extern "system" fn note(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes live data, and the pointer that `listener` gave it.
    let (text, messages) = unsafe { ((*data).message_as_c_str(), &*messages.cast::<Messages>()) };
    let text = text.unwrap_or_default().to_string_lossy().into_owned();
    messages.0.lock().unwrap_or_else(PoisonError::into_inner).push(text);
    vk::FALSE
}
