/* Choosing among devices, on a machine that is made up: the driver's answers are those of the tables here. */
#include "cases.h"
#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

typedef struct fake_device {
    const char *name;
    cl_device_type type;
    const char *language;
} fake_device;

typedef struct fake_platform {
    const char *name;
    cl_int listing; /* what clGetDeviceIDs returns */
    fake_device devices[2];
} fake_platform;

static const fake_platform pocl = {
    "Portable Computing Language", 0, {{"pthread", CL_DEVICE_TYPE_CPU, "OpenCL C 1.2 "}}};
static const fake_platform other = {"Other", 0, {{"  Some CPU  ", CL_DEVICE_TYPE_CPU, "OpenCL C 3.0"}}};
static const fake_platform acme = {
    "Acme",
    0,
    {{"Old 100", CL_DEVICE_TYPE_GPU, "OpenCL C 1.1"}, {"Rocket 9000", CL_DEVICE_TYPE_GPU, "OpenCL C 2.0"}}};
static const fake_platform empty = {"rusticl", CL_DEVICE_NOT_FOUND, {{0}}};
static const fake_platform broken = {"Broken", CL_INVALID_PLATFORM, {{0}}};

static const fake_platform *const *machine;
static const fake_device *opened;

static cl_int answer(const void *value, size_t size, size_t room, void *result, size_t *needed)
{
    if (result && room < size)
        return CL_INVALID_VALUE;
    if (result)
        memcpy(result, value, size);
    if (needed)
        *needed = size;
    return CL_SUCCESS;
}

static cl_int list_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    for (*count = 0; *count < room && machine[*count]; ++*count)
        platforms[*count] = (cl_platform_id)machine[*count];
    return *count ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

static cl_int describe_platform(cl_platform_id id, cl_platform_info property, size_t room, void *result,
                                size_t *needed)
{
    const char *text = property == CL_PLATFORM_NAME ? ((const fake_platform *)id)->name : "OpenCL 3.0";
    return answer(text, strlen(text) + 1, room, result, needed);
}

static cl_int list_devices(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id *devices,
                           cl_uint *count)
{
    const fake_platform *platform = (const fake_platform *)id;
    ck_assert(type == CL_DEVICE_TYPE_ALL && room >= 2);
    for (cl_uint i = 0; i < 2 && platform->devices[i].name; *count = ++i)
        devices[i] = (cl_device_id)&platform->devices[i];
    return platform->listing;
}

static cl_int describe_device(cl_device_id id, cl_device_info property, size_t room, void *result,
                              size_t *needed)
{
    const fake_device *device = (const fake_device *)id;
    const fake_platform *const *platform = machine;
    while (device != &(*platform)->devices[0] && device != &(*platform)->devices[1])
        platform++;
    const char *text = property == CL_DEVICE_NAME               ? device->name
                       : property == CL_DEVICE_OPENCL_C_VERSION ? device->language
                       : property == CL_DRIVER_VERSION          ? "1"
                                                                : NULL;
    if (text)
        return answer(text, strlen(text) + 1, room, result, needed);
    if (property == CL_DEVICE_TYPE)
        return answer(&device->type, sizeof device->type, room, result, needed);
    if (property == CL_DEVICE_PLATFORM)
        return answer((const void *)platform, sizeof(cl_platform_id), room, result, needed);
    return answer(&(cl_bool){CL_TRUE}, sizeof(cl_bool), room, result, needed);
}

static cl_context note_choice(const cl_context_properties *properties, cl_uint count,
                              const cl_device_id *devices,
                              void (*notify)(const char *, const void *, size_t, void *), void *data,
                              cl_int *code)
{
    (void)properties, (void)count, (void)notify, (void)data;
    opened = (const fake_device *)devices[0];
    *code = CL_DEVICE_NOT_AVAILABLE;
    return NULL;
}

/* `platforms` ends in null. */
static void pretend(const fake_platform *const *platforms)
{
    assert_ok(lw_cl_load());
    machine = platforms;
    lw_cl.GetPlatformIDs = list_platforms;
    lw_cl.GetPlatformInfo = describe_platform;
    lw_cl.GetDeviceIDs = list_devices;
    lw_cl.GetDeviceInfo = describe_device;
    lw_cl.CreateContext = note_choice;
}

static void assert_refused(const char *selector, const char *text)
{
    lw_device *device;
    assert_fails(lw_device_open(selector, NULL, &device), LW_ERR_DEVICE, text);
    ck_assert_ptr_null(device);
}

static void assert_chooses(const char *selector, const fake_device *expected)
{
    assert_refused(selector, "clCreateContext failed with CL_DEVICE_NOT_AVAILABLE (-2)");
    ck_assert_str_eq(opened->name, expected->name);
}

START_TEST(the_default_is_a_gpu_then_pocl_then_the_first)
{
    pretend((const fake_platform *[]){&other, &pocl, &acme, NULL});
    assert_chooses("opencl", &acme.devices[1]);
    pretend((const fake_platform *[]){&other, &pocl, NULL});
    assert_chooses("opencl", pocl.devices);
    pretend((const fake_platform *[]){&empty, &other, NULL});
    assert_chooses("opencl", other.devices);
}
END_TEST

START_TEST(indices_count_only_usable_devices)
{
    pretend((const fake_platform *[]){&empty, &broken, &other, &acme, NULL});
    assert_chooses("opencl:0", other.devices);
    assert_chooses("opencl:1", &acme.devices[1]);
    ck_assert_str_eq(lw_opencl_selector_at(1), "opencl:1");
    ck_assert_ptr_null(lw_opencl_selector_at(2));
}
END_TEST

START_TEST(a_name_matches_a_device_and_then_a_driver_in_any_case)
{
    pretend((const fake_platform *[]){&other, &pocl, &acme, NULL});
    assert_chooses("opencl:ROCKET 9", &acme.devices[1]);
    assert_chooses("opencl:acme", &acme.devices[1]);
    assert_chooses("opencl:th", pocl.devices); /* and not the platform "Other" */
}
END_TEST

START_TEST(a_selector_that_cannot_be_met_lists_what_there_is)
{
    pretend((const fake_platform *[]){&other, &acme, NULL});
    assert_refused("opencl:2", "opencl:0 (Some CPU), opencl:1 (Rocket 9000)");
    assert_refused("opencl:9000", "no device matches");
    assert_refused("opencl:99999999999999999999999", "no device matches");
    assert_refused("opencl:-1", "no device matches");
    assert_refused("opencl:Old", "\"Old 100\" is older than OpenCL C 1.2");
    assert_refused("opencl:", "opencl:INDEX");
}
END_TEST

START_TEST(a_machine_without_devices_says_what_to_do)
{
    pretend((const fake_platform *[]){NULL});
    assert_refused("opencl", "pocl-opencl-icd");
    pretend((const fake_platform *[]){&empty, &broken, NULL});
    assert_refused("opencl", "\"rusticl\" has no devices");
    assert_refused("opencl", "clGetDeviceIDs failed with CL_INVALID_PLATFORM");
    lw_set_error("an earlier failure");
    ck_assert_ptr_null(lw_opencl_selector_at(0));
    ck_assert_ptr_null(lw_opencl_open_gpu(NULL));
    ck_assert_str_eq(lw_last_error(), "an earlier failure");
}
END_TEST

START_TEST(pocl_without_a_cache_directory_is_explained)
{
    setenv("POCL_CACHE_DIR", "/dev/null/cache", 1);
    lw_device *device;
    if (lw_device_open("opencl:PoCL", NULL, &device) == LW_OK ||
        !strstr(lw_last_error(), "Portable Computing"))
        skip_visibly("no PoCL here needs a cache directory");
    else
        ck_assert_ptr_nonnull(strstr(lw_last_error(), "set POCL_CACHE_DIR"));
    lw_device_close(device);
}
END_TEST

START_TEST(a_real_device_is_listed_under_the_selector_that_it_reports)
{
    lw_device *device = open_test_opencl(), *again;
    if (!device)
        return;
    lw_device_info info = {.size = sizeof info}, same = info;
    assert_ok(lw_device_describe(device, &info));
    size_t index = 0;
    while (lw_device_selector_at(index) && strcmp(lw_device_selector_at(index), info.selector) != 0)
        index++;
    assert_ok(lw_device_open(lw_device_selector_at(index), NULL, &again));
    assert_ok(lw_device_describe(again, &same));
    ck_assert_str_eq(same.name, info.name);
    ck_assert_str_eq(same.driver, info.driver);
    ck_assert(info.name[0] && info.memory == LW_MEMORY_OPENCL && info.types >> LW_BF16 & 1);
    lw_device_close(again);
    lw_device_close(device);
}
END_TEST

void add_selector_tests(TCase *tests)
{
    tcase_add_test(tests, the_default_is_a_gpu_then_pocl_then_the_first);
    tcase_add_test(tests, indices_count_only_usable_devices);
    tcase_add_test(tests, a_name_matches_a_device_and_then_a_driver_in_any_case);
    tcase_add_test(tests, a_selector_that_cannot_be_met_lists_what_there_is);
    tcase_add_test(tests, a_machine_without_devices_says_what_to_do);
    tcase_add_test(tests, pocl_without_a_cache_directory_is_explained);
    tcase_add_test(tests, a_real_device_is_listed_under_the_selector_that_it_reports);
}
