/* Opening, describing and closing devices, whichever backend they belong to. */
#include "runtime/device.h"
#include "base/error.h"
#include "cpu/isa.h"
#include "runtime/apply.h"
#include "runtime/deputy.h"
#include "runtime/run.h"
#include "runtime/self_test.h"
#include "runtime/workspace.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef LW_WITH_OPENCL
lw_status lw_opencl_open(const char *selector, lw_device **device)
{
    (void)device;
    return lw_fail(LW_ERR_DEVICE, "cannot open \"%s\": this lanewise was built with LANEWISE_OPENCL=OFF",
                   selector);
}
#define lw_opencl_open_gpu(is_fit) ((void)(is_fit), NULL)
#define lw_opencl_selector_at(index) NULL
#endif

static bool names_backend(const char *selector, const char *backend)
{
    size_t length = strlen(backend);
    return strncmp(selector, backend, length) == 0 && (selector[length] == '\0' || selector[length] == ':');
}

lw_status lw_device_admit(lw_device *device, const char *opt_in)
{
    lw_status status = lw_self_test(device);
    if (status != LW_OK)
        return lw_fail(status, "the self-test could not run on \"%s\": %s", device->info.name,
                       lw_last_error());
    if (device->exactness == LW_EXACT || !opt_in)
        return LW_OK;
    return lw_fail(
        LW_ERR_DEVICE,
        "\"%s\" failed the self-test: it %s. To use it with results that differ from other devices', %s",
        device->info.name, device->reason, opt_in);
}

static bool is_exact(lw_device *device)
{
    return lw_self_test(device) == LW_OK && device->exactness == LW_EXACT;
}

static lw_status open_untested(const char *selector, const lw_device_options *options, lw_device **device)
{
    if (strcmp(selector, "auto") == 0) {
        *device = lw_opencl_open_gpu(is_exact);
        return *device ? lw_appoint_deputy(*device, options) : lw_cpu_open("cpu", options, device);
    }
    if (names_backend(selector, "cpu"))
        return lw_cpu_open(selector, options, device);
    if (names_backend(selector, "opencl"))
        return lw_opencl_open(selector, device);
    return lw_fail(
        LW_ERR_DEVICE,
        "unknown device \"%s\": use auto, cpu, cpu:INSTRUCTION-SET, opencl, opencl:INDEX or opencl:NAME-PART",
        selector);
}

static lw_status open_selector(const char *selector, const lw_device_options *options, lw_device **device)
{
    static const char suffix[] = "+inexact";
    char name[1024], opt_in[64];
    size_t length = strlen(selector);
    bool allows_inexact = length >= strlen(suffix) && strcmp(selector + length - strlen(suffix), suffix) == 0;
    length -= allows_inexact ? strlen(suffix) : 0;
    if (length >= sizeof name)
        return lw_fail(LW_ERR_DEVICE, "no device matches \"%.200s...\"", selector);
    (void)snprintf(name, sizeof name, "%.*s", (int)length, selector);
    lw_device *opened;
    LW_TRY(open_untested(name, options, &opened));
    (void)snprintf(opt_in, sizeof opt_in, "select \"%s%s\"", opened->info.selector, suffix);
    lw_status status = lw_device_admit(opened, allows_inexact ? NULL : opt_in);
    if (status == LW_OK)
        *device = opened;
    else
        lw_device_close(opened);
    return status;
}

lw_status lw_device_open(const char *selector, const lw_device_options *options, lw_device **device)
{
    LW_REQUIRE(device);
    *device = NULL;
    LW_REQUIRE(selector);
    lw_device_options defaults = {.size = sizeof defaults};
    if (!options)
        options = &defaults;
    LW_TRY(lw_check_struct_size("lw_device_options", options, sizeof *options));
    if (options->threads < 0)
        return lw_fail(LW_ERR_ARGUMENT, "the number of threads is %d, and cannot be negative",
                       (int)options->threads);

    const char *chosen = strcmp(selector, "auto") == 0 ? getenv("LANEWISE_DEVICE") : NULL;
    if (!chosen || !*chosen)
        return open_selector(selector, options, device);
    lw_status status = open_selector(chosen, options, device);
    return status == LW_OK ? LW_OK : lw_fail(status, "LANEWISE_DEVICE: %s", lw_last_error());
}

lw_device *lw_device_retain(lw_device *device)
{
    atomic_fetch_add(&device->extra_references, 1);
    return device;
}

void lw_device_close(lw_device *device)
{
    if (device && atomic_fetch_sub(&device->extra_references, 1) == 0) {
        lw_device_close(device->deputy);
        lw_op_cache_free(device);
        lw_spare_workspace_free(device);
        device->backend->destroy(device);
    }
}

lw_status lw_device_finish(lw_device *device)
{
    LW_REQUIRE(device);
    if (device->backend->finish)
        LW_TRY(device->backend->finish(device));
    return lw_report_deferred_checks(device);
}

const char *lw_device_selector_at(size_t index)
{
    size_t cpus = 0;
    while (lw_isa_at(cpus))
        cpus++;
    return index < cpus ? lw_isa_at(index)->selector : lw_opencl_selector_at(index - cpus);
}

lw_status lw_device_describe(const lw_device *device, lw_device_info *info)
{
    LW_REQUIRE(device);
    LW_REQUIRE(info);
    uint32_t size = info->size;
    if (size < sizeof *info)
        return lw_check_struct_size("lw_device_info", info, sizeof *info);
    memset(info, 0, size);
    *info = device->info;
    info->size = size;
    return LW_OK;
}

lw_status lw_device_exactness(lw_device *device, lw_exactness *exactness, const char **reason)
{
    LW_REQUIRE(device);
    LW_REQUIRE(exactness);
    LW_TRY(lw_self_test(device));
    *exactness = device->exactness;
    if (reason)
        *reason = device->reason;
    return LW_OK;
}
