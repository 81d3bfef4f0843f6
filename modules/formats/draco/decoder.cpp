// The calls of Draco: checks the counts in a stream, decodes it, and copies out what is wanted.
#include "decoder.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <exception>

namespace {

constexpr uint32_t GLTF_FLOAT = 5126;

struct counts {
    uint32_t vertices;
    uint32_t triangles;
};

bool fail_as_damaged(gft_error *error, const char *cause) {
    return gft_fail(error, "its Draco data is damaged (%s); compress the file again", cause);
}

// They follow the header and any metadata. Edgebreaker counts a vertex on a seam only once.
bool read_counts(draco::DecoderBuffer &stream, const draco::DracoHeader &header, counts &found) {
    draco::GeometryMetadata metadata;
    if ((header.flags & METADATA_FLAG_MASK) &&
        !draco::MetadataDecoder().DecodeGeometryMetadata(&stream, &metadata)) {
        return false;
    }
    if (header.encoder_type == draco::POINT_CLOUD) {
        return stream.Decode(&found.vertices);
    }
    if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING) {
        return draco::DecodeVarint(&found.triangles, &stream) &&
               draco::DecodeVarint(&found.vertices, &stream);
    }
    uint8_t traversal = 0;
    return stream.Decode(&traversal) && draco::DecodeVarint(&found.vertices, &stream) &&
           draco::DecodeVarint(&found.triangles, &stream);
}

bool check_counts(const gft_draco_mesh &mesh, counts found, gft_error *error) {
    return (found.vertices <= mesh.most_vertices && found.triangles <= mesh.most_triangles) ||
           gft_fail(error,
                    "its Draco data has %u vertices and %u triangles, far more than its accessors "
                    "say; compress the file again",
                    found.vertices, found.triangles);
}

// Draco takes memory for whatever a stream says that it holds.
bool check_stream(const gft_draco_mesh &mesh, draco::DecoderBuffer stream,
                  draco::DracoHeader &header, gft_error *error) {
    const draco::Status status = draco::PointCloudDecoder::DecodeHeader(&stream, &header);
    if (!status.ok()) {
        return fail_as_damaged(error, status.error_msg());
    }
    const auto version =
        uint16_t(DRACO_BITSTREAM_VERSION(header.version_major, header.version_minor));
    if (version < DRACO_BITSTREAM_VERSION(2, 2)) {
        return gft_fail(error,
                        "its Draco data is of version %d.%d, and glTF's is 2.2; compress the file "
                        "again",
                        header.version_major, header.version_minor);
    }
    stream.set_bitstream_version(version);
    counts found{};
    return read_counts(stream, header, found) ? check_counts(mesh, found, error)
                                              : fail_as_damaged(error, "it is cut short");
}

// 0 for a type that glTF does not have.
uint32_t component_type_of(draco::DataType type) {
    switch (type) {
    case draco::DT_INT8:
        return 5120;
    case draco::DT_UINT8:
        return 5121;
    case draco::DT_INT16:
        return 5122;
    case draco::DT_UINT16:
        return 5123;
    case draco::DT_UINT32:
        return 5125;
    case draco::DT_FLOAT32:
        return GLTF_FLOAT;
    default:
        return 0;
    }
}

bool copy_attribute(const draco::PointCloud &cloud, gft_draco_attribute &wanted,
                    gft_allocator allocator, gft_error *error) {
    const draco::PointAttribute *from = cloud.GetAttributeByUniqueId(wanted.id);
    if (!from || from->num_components() < 1 || from->num_components() > 4) {
        return gft_fail(error,
                        "its Draco data has no attribute %u of one to four components; compress "
                        "the file again",
                        wanted.id);
    }
    const uint32_t own_type = component_type_of(from->data_type());
    wanted.components = uint32_t(from->num_components());
    wanted.component_type = own_type ? own_type : GLTF_FLOAT;
    wanted.normalized = from->normalized();
    const size_t size =
        wanted.components *
        (own_type ? size_t(draco::DataTypeLength(from->data_type())) : sizeof(float));
    uint8_t *elements = gft_new(allocator, uint8_t, cloud.num_points() * size + 1);
    if (!elements) {
        return gft_fail(error, "out of memory");
    }
    for (draco::PointIndex point(0); point < cloud.num_points(); ++point) {
        const draco::AttributeValueIndex value = from->mapped_index(point);
        float converted[4] = {};
        if (value.value() >= from->size() ||
            (!own_type && !from->ConvertValue(value, int8_t(wanted.components), converted))) {
            return fail_as_damaged(error, "a vertex has no value");
        }
        memcpy(elements + point.value() * size,
               own_type ? from->GetAddress(value) : reinterpret_cast<const uint8_t *>(converted),
               size);
    }
    wanted.elements = elements;
    return true;
}

bool copy_triangles(const draco::Mesh &from, gft_draco_mesh &mesh, gft_allocator allocator,
                    gft_error *error) {
    uint32_t *indices = gft_new(allocator, uint32_t, size_t(from.num_faces()) * 3 + 1);
    if (!indices) {
        return gft_fail(error, "out of memory");
    }
    mesh.indices = indices;
    for (draco::FaceIndex face(0); face < from.num_faces(); ++face) {
        for (const draco::PointIndex &corner : from.face(face)) {
            *indices++ = corner.value();
        }
    }
    return true;
}

bool decompress(gft_draco_mesh &mesh, gft_allocator allocator, gft_error *error) {
    draco::DecoderBuffer stream;
    stream.Init(reinterpret_cast<const char *>(mesh.compressed.data), mesh.compressed.size);
    draco::DracoHeader header{};
    if (!check_stream(mesh, stream, header, error)) {
        return false;
    }
    draco::Mesh decoded;
    draco::PointCloud &cloud = decoded;
    const draco::Status status = header.encoder_type == draco::POINT_CLOUD
                                     ? draco::Decoder().DecodeBufferToGeometry(&stream, &cloud)
                                     : draco::Decoder().DecodeBufferToGeometry(&stream, &decoded);
    if (!status.ok()) {
        return fail_as_damaged(error, status.error_msg());
    }
    mesh.vertex_count = decoded.num_points();
    mesh.triangle_count = decoded.num_faces();
    bool copied = check_counts(mesh, {mesh.vertex_count, mesh.triangle_count}, error) &&
                  copy_triangles(decoded, mesh, allocator, error);
    for (uint32_t i = 0; copied && i < mesh.attribute_count; i++) {
        copied = copy_attribute(decoded, mesh.attributes[i], allocator, error);
    }
    return copied;
}

} // namespace

bool draco_decompress(gft_draco_mesh *mesh, gft_allocator allocator, gft_error *error) {
    try {
        return decompress(*mesh, allocator, error);
    } catch (const std::bad_alloc &) {
        return gft_fail(error, "out of memory");
    } catch (const std::exception &thrown) {
        return fail_as_damaged(error, thrown.what());
    }
}
